#include <gmock/gmock.h>

#include "tests/support/engines.hpp"
#include "tests/support/launches.hpp"

namespace gridscope::testing {
namespace {

using ::testing::ElementsAre;

class Printf : public OnEngine {
 protected:
  /// `body` starts on line 2.
  Trace run(std::string_view body, Count block = 1, Count grid = 1) {
    return trace_of(
        plan_of(scene_of_source(fmt::format("__global__ void k(char* out) {{\n{}\n}}", body), 8, block, grid)));
  }

  /// Each pair is a call's arguments and the text that it prints.
  void expect_texts(const std::vector<std::pair<std::string, std::string>>& calls, std::string body = "") {
    for (const auto& [arguments, text] : calls) body += "printf(" + arguments + ");\n";
    const Trace trace = run(body);
    ASSERT_EQ(trace.summary->printed.size(), calls.size());
    for (std::size_t i = 0; i < calls.size(); ++i)
      EXPECT_EQ(trace.summary->printed[i].text, calls[i].second) << calls[i].first;
    EXPECT_EQ(trace.summary->faults, Summary().faults);
  }
};

TEST_P(Printf, FormatsNumbersAsCDoes) {
  expect_texts({
      {R"("plain 100%%\n")", "plain 100%\n"},
      {R"("%5d|%-5d|%05i|%+d|% d|%.3d", 1, 2, -3, 4, 5, 6)", "    1|2    |-0003|+4| 5|006"},
      {R"("%*d|%*d|%.*f|%.*d", 4, 7, -4, 8, 2, 3.14159, -1, 9)", "   7|8   |3.14|9"},
      {R"("%hd %hhd %hu %ld %d %llu %zu", 70000, 300, -1, -5L, 6, -1LL, sizeof(int))",
       "4464 44 65535 -5 6 18446744073709551615 4"},
      {R"("%u %x %#X %#o %c%3c", -1, 255, 255, 8, 'a', 'b')", "4294967295 ff 0XFF 010 a  b"},
      {R"("%d %f %lf %08.2f %f", 1, 0.5f, 2.0, -1.5, -__int_as_float(0x7f800000))",
       "1 0.500000 2.000000 -0001.50 -inf"},
      {R"("%e %.1E %g %G %a %A", 1.5, 1234.0, 0.25, 1e-10, 1.5, 0.5)",
       "1.500000e+00 1.2E+03 0.25 1E-10 0x1.8p+0 0X1P-1"},
      {R"("%p|%8p", nullptr, (void*)0x12)", "(nil)|    0x12"},
  });
}

TEST_P(Printf, ReadsStringsFromAnyMemory) {
  expect_texts(
      {{R"("%s|%5s|%-5s|%.2s|%s|%s", "%d", "a", "b", "cdef", "", (char*)0)", "%d|    a|b    |cd||(null)"},
       {R"("%s %.2s %s", local, shared, out)", "l sh g"},
       {R"(local)", "l"}},
      R"(char local[] = "l"; __shared__ char shared[2]; shared[0] = 's'; shared[1] = 'h'; out[0] = 'g'; out[1] = 0;)");
}

TEST_P(Printf, LeavesWhatIsNoSpecifierAsText) {
  std::string format;
  std::string sevens;
  for (int i = 0; i < 33; ++i) {
    format += "%d";
    sevens += ", 7";
  }
  expect_texts({{R"("%y|%d", 7)", "%y|7"},
                {R"("%n|%1$d|%5%|%ll", out)", "%n|%1$d|%|%ll"},
                {R"("100%")", "100%"},
                {'"' + format + '"' + sevens, std::string(32, '7') + "%d"}});
}

TEST_P(Printf, CutsAnEndlessText) {
  const auto cut = [](std::string start, char filling) {
    start.resize(max_printed_bytes, filling);
    return start.append(cut_mark);
  };
  expect_texts({{R"("%999999999999d", 1)", cut("", ' ')},
                {R"("%*s", -2147483647 - 1, "a")", cut("a", ' ')},
                {R"("%.999999999f", 0.5)", cut("0.5", '0')},
                {'"' + std::string(3000, 'x') + "%d\", 1", cut("", 'x')}});
}

TEST_P(Printf, ReturnsTheNumberOfItsArguments) {
  const Trace trace = run(R"(out[0] = printf("x"); out[1] = printf("%d%%%*d", 1, 2, 3); out[2] = printf((char*)0);)");
  const std::vector<double> out = values_of(trace, "out");
  EXPECT_THAT(std::span(out).first(3), ElementsAre(0, 3, -1));
}

TEST_P(Printf, AStringInNoArrayIsABadPointer) {
  const Trace trace = run(R"(printf("[%s]", (char*)7);)");
  EXPECT_EQ(trace.summary->printed.at(0).text, "[]");
  EXPECT_EQ(record::first_line(trace.summary->faults[record::bad_pointer]), 2);
}

TEST_P(Printf, GoesByThreadAndKeepsAThreadFromBeingFiltered) {
  const Trace trace =
      run("if (threadIdx.x != 1) printf(\"a%d\", blockIdx.x);\nif (threadIdx.x == 0) printf(\"b\");", 3, 2);
  EXPECT_THAT(trace.summary->printed,
              ElementsAre(PrintedLine{0, 2, "a0"}, PrintedLine{0, 3, "b"}, PrintedLine{2, 2, "a0"},
                          PrintedLine{3, 2, "a1"}, PrintedLine{3, 3, "b"}, PrintedLine{5, 2, "a1"}));
  EXPECT_EQ(trace.status_of(0), record::Status::active);
  EXPECT_EQ(trace.status_of(1), record::Status::filtered);
  EXPECT_EQ(std::ranges::count(trace.detail_of(0).value().events, record::EventKind::access, &record::Event::kind), 0);
}

TEST_P(Printf, KeepsTheFirstCallsAndCountsAll) {
  const Trace trace = run(R"(for (int i = 0; i < 1100; i++) printf("%d", i);)", 64, 2);
  EXPECT_EQ(trace.summary->printf_calls, 128 * 1100);
  ASSERT_EQ(trace.summary->printed.size(), max_printed);
  for (Count i = 0; i < max_printed; ++i)
    ASSERT_EQ(trace.summary->printed[i], (PrintedLine{i / 1100, 2, std::to_string(i % 1100)}));
}

INSTANTIATE_TEST_SUITE_P(On, Printf, all_engines(), OnEngine::name);

}  // namespace
}  // namespace gridscope::testing
