// These tests compile random functions for both the host and the device. The host's compiler and processor give the
// expected values.

#include <gmock/gmock.h>

#include <cstdlib>

#include "tests/stress/dice.hpp"
#include "tests/support/command.hpp"
#include "tests/support/engines.hpp"

namespace gridscope::testing {
namespace {

constexpr int functions_in_a_program = 60;

/// Writes only what C++ defines: sums wrap as unsigned, and divisors, shifts and conversions are kept in range.
class Writer {
 public:
  explicit Writer(Count seed) : dice_(seed) {}

  std::string function(int number) {
    return fmt::format(
        "BOTH U f{}(U a, U b) {{ U c = a ^ 77, t[4] = {{a, b, 1, 2}}; float x = (int)a / 7.0f; double y = (short)b;\n"
        "{} return a + 3 * b + 5 * c + t[a & 3] + bits(x) + bits(y); }}\n",
        number, statements(3));
  }

 private:
  std::string fill(std::span<const std::string_view> forms, int depth) {
    std::string text;
    const std::string_view form = dice_.among(forms);
    for (std::size_t i = 0; i < form.size(); ++i) {
      const char kind = form[i] == '$' ? form[++i] : '\0';
      text += kind == 'i'   ? whole(depth - 1)
              : kind == 'r' ? real(depth - 1)
              : kind == 'c' ? condition(depth - 1)
              : kind == 's' ? statements(depth - 1)
                            : std::string(1, form[i]);
    }
    return text;
  }

  std::string whole(int depth) {
    static constexpr auto leaves =
        std::to_array<std::string_view>({"a", "b", "c", "t[b & 3]", "1ul", "255ul", "0x80000000ul", "~0ul"});
    static constexpr auto forms = std::to_array<std::string_view>({"$i + $i",
                                                                   "$i - $i",
                                                                   "$i * $i",
                                                                   "$i & $i",
                                                                   "$i | $i",
                                                                   "$i ^ $i",
                                                                   "~$i",
                                                                   "$i << ($i & 63)",
                                                                   "$i >> ($i & 63)",
                                                                   "(long)$i >> ($i & 63)",
                                                                   "(int)$i >> ($i & 31)",
                                                                   "(unsigned)$i * (unsigned)$i",
                                                                   "(unsigned)$i - (unsigned)$i",
                                                                   "$i / ($i | 1)",
                                                                   "$i % ($i | 1)",
                                                                   "(int)$i / (int)($i % 99 + 2)",
                                                                   "(int)$i % -(int)($i % 99 + 2)",
                                                                   "(long)$i / -(long)($i % 999 + 2)",
                                                                   "(signed char)$i",
                                                                   "(unsigned short)$i",
                                                                   "(short)$i * (short)$i",
                                                                   "$c ? $i : $i",
                                                                   "$c",
                                                                   "(int)tame($r)",
                                                                   "(long)tame($r)",
                                                                   "bits($r)"});
    return depth <= 0 ? std::string(dice_.among(leaves)) : "(U)(" + fill(forms, depth) + ")";
  }

  std::string real(int depth) {
    static constexpr auto leaves = std::to_array<std::string_view>({"x", "y", "0.1f", "3.5", "1e30f", "1e-40f"});
    static constexpr auto forms = std::to_array<std::string_view>(
        {"$r + $r", "unfolded($r) - $r", "unfused($r * $r)", "$r / $r", "-$r", "(float)$r", "(double)$r",
         "(float)(int)$i", "(float)$i", "(double)(long)$i", "sqrtf((float)$r)", "sqrt((double)$r)", "fabs($r)",
         "floor(unfolded($r))", "ceil(unfolded($r))", "rint(unfolded($r))", "$c ? $r : $r"});
    return depth <= 0 ? std::string(dice_.among(leaves)) : "(" + fill(forms, depth) + ")";
  }

  std::string condition(int depth) {
    static constexpr auto forms =
        std::to_array<std::string_view>({"$i < $i", "(int)$i <= (int)$i", "(long)$i > (long)$i", "$i % 3 == 0",
                                         "$r < $r", "$r != $r", "$r >= $r", "$c && $c", "$c || $c", "!$c"});
    return depth <= 0 ? "(a & 1)" : "(" + fill(forms, depth) + ")";
  }

  std::string statements(int depth) {
    static constexpr auto plain =
        std::to_array<std::string_view>({"a = $i;", "b += $i;", "c ^= $i;", "t[c & 3] = $i;", "x = $r;", "y = $r;"});
    static constexpr auto compound = std::to_array<std::string_view>(
        {"if $c { $s }", "if $c { $s } else { $s }", "if $c return $i;",
         "for (U k = $i & 3; k > 0; k--) { $s if $c break; }", "for (int k = 0; k < 3; k++) { if $c continue; $s }",
         "switch ($i & 3) { case 0: $s case 1: $s break; default: $s }"});
    std::string text;
    for (Count left = 1 + dice_.below(3); left > 0; --left)
      text += (depth > 1 && dice_.one_in(2) ? fill(compound, depth) : fill(plain, 4)) + '\n';
    return text;
  }

  Dice dice_;
};

std::string program_for(Count seed) {
  std::string text = R"(#include <cmath>
#include <cstdio>
#define BOTH __host__ __device__
typedef unsigned long U;
// nvcc 13.0 folds ceil(1e30f) to -2^63 in device code, and GCC 0.0f - (float)i to -0 for i = 0.
template <class T> BOTH T unfolded(T v) { return v; }
// Only device code would fuse a product with a sum.
template <class T> BOTH T unfused(T v) { volatile T kept = v; return kept; }
BOTH double tame(double v) { return fabs(v) < 1e9 ? v : 0; }
BOTH U bits(double v) { union { double real; U whole; } both = {v}; return v != v ? 1 : both.whole; }
BOTH U input(U i) { return i < 8 ? i - 4 : (i * 0x9E3779B97F4A7C15) >> (i % 61); }
template <U (*f)(U, U)> __global__ void k(U* out) { out[threadIdx.x] = f(input(threadIdx.x), input(95 - threadIdx.x)); }
template <U (*f)(U, U)> int check(U* out, int number) {
  k<f><<<1, 96>>>(out);
  cudaDeviceSynchronize();
  for (U i = 0; i < 96; i++) if (out[i] != f(input(i), input(95 - i))) return printf("f%d differs at %lu\n", number, i), 0;
  return 1;
}
)";
  Writer writer(seed);
  std::string checks;
  for (int number = 0; number < functions_in_a_program; ++number) {
    text += writer.function(number);
    checks += fmt::format("  same += check<f{0}>(out, {0});\n", number);
  }
  return text + "int main() {\n  U* out;\n  int same = 0;\n  cudaMallocManaged(&out, 96 * sizeof(U));\n" + checks +
         "  printf(\"%d the same\", same);\n}\n";
}

using RandomKernels = OnEngine;

TEST_P(RandomKernels, GiveWhatTheSameCodeGivesOnTheHost) {
  const char* wanted = std::getenv("GRIDSCOPE_RANDOM_PROGRAMS");
  const ScratchFolder folder;
  const std::filesystem::path file = folder.path() / "random.cu";
  for (Count seed = 1; seed <= (wanted == nullptr ? 2 : std::stoll(wanted)); ++seed) {
    write_file(file, program_for(seed));
    const ProcessResult result = run_process(
        {gridscope_binary().string(), "run", file.string(), "--engine", GetParam() == EngineKind::gpu ? "gpu" : "cpu"},
        "", std::chrono::minutes(4));
    EXPECT_EQ(result.out, fmt::format("{} the same", functions_in_a_program))
        << "seed " << seed << result.err.substr(result.err.size() - std::min<std::size_t>(result.err.size(), 600));
  }
}

INSTANTIATE_TEST_SUITE_P(On, RandomKernels, ::testing::Values(EngineKind::cpu, EngineKind::gpu), OnEngine::name);

}  // namespace
}  // namespace gridscope::testing
