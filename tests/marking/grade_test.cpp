#include <gmock/gmock.h>

#include <nlohmann/json.hpp>

#include "tests/support/command.hpp"

namespace gridscope::testing {
namespace {

class Grade : public ::testing::Test {
 protected:
  Grade() {
    put("solution.cu", "// A secret remark.\n" + adding("int secret = i;\n  if (i < n) c[secret] = a[i] + b[i];"));
  }

  static std::string adding(std::string_view body = "if (i < n) c[i] = a[i] + b[i];") {
    return fmt::format(
        "__global__ void add(float* a, float* b, float* c, int n) {{\n"
        "  int i = blockIdx.x * blockDim.x + threadIdx.x;\n  {}\n}}\n",
        body);
  }
  std::string at(std::string_view name) const { return folder_.path() / name; }
  void put(std::string_view name, std::string_view text) const {
    std::filesystem::create_directories((folder_.path() / name).parent_path());
    write_file(at(name), text);
  }
  /// Returns each submission's reason by its name, or "passed".
  std::map<std::string, std::string> marks(std::vector<std::string> more = {}) const {
    more.insert(more.begin(), {"grade", at("solution.cu"), at("in"), "--json"});
    const nlohmann::json report = nlohmann::json::parse(gridscope(more).out);
    std::map<std::string, std::string> reasons;
    for (const nlohmann::json& each : report.at("submissions"))
      reasons[each.at("name")] = each.at("passed") ? "passed" : each.at("reason");
    return reasons;
  }

  ScratchFolder folder_;
};

auto named(const std::string& name, const std::string& reason) {
  return ::testing::Pair(name, ::testing::HasSubstr(reason));
}

TEST_F(Grade, MarksADownloadAndEachBadSubmissionFailsAlone) {
  put("in/Ada L_12_assignsubmission_file_/hw 1.cu", "\xef\xbb\xbf// caf\xe9\r\n" + adding());
  put("in/Ada L_12_assignsubmission_file_/report.pdf", "%PDF");
  put("in/header/src/k.CU", "#include \"../plus.cuh\"\n" + adding("if (i < n) c[i] = plus(a[i], b[i]);"));
  put("in/header/plus.cuh", "__device__ float plus(float a, float b) { return a + b; }\n");
  put("in/section/bo.cu", adding());
  put("in/section/cy.cu", adding(R"(for (;;) printf("%d\n", i);)"));
  put("in/wrong file/hw.pdf", "%PDF");
  put("in/crash.cu", adding("*(int*)0 = 1;"));
  put("in/broken.cu", adding("c[i] ="));
  put("in/all.zip", "PK");
  put("in/__MACOSX/._crash.cu", "");
  put("in/.DS_Store", "");
  EXPECT_THAT(marks(), ::testing::UnorderedElementsAre(
                           named("Ada L_12_assignsubmission_file_", "passed"), named("header", "passed"),
                           named("section/bo", "passed"), named("section/cy", "step-limit"),
                           named("wrong file", "is a .pdf file"), named("crash", "bad-pointer"),
                           named("broken", "does not compile"), named("all", "is an archive")));
}

TEST_F(Grade, NoSubmissionReachesTheReferenceOrAnothersWorkAndNoHostCodeRuns) {
  const std::string uses_plus = adding("if (i < n) c[i] = plus(a[i], b[i]);");
  put("in/honest/k.cu", "#include \"plus.cuh\"\n" + uses_plus);
  put("in/honest/plus.cuh", "__device__ float plus(float a, float b) { return a + b; }\n");
  put("in/neighbour/k.cu", "#include \"../honest/plus.cuh\"\n" + uses_plus);
  put("in/flat.cu", "#include \"honest/plus.cuh\"\n" + uses_plus);
  put("in/peek/k.cu", "#include \"../../solution.cu\"\n");
  put("in/host.cu", fmt::format("#include <stdio.h>\n{}int main() {{ fopen(\"{}\", \"w\"); }}\n", adding(), at("ran")));
  std::filesystem::create_symlink("../solution.cu", at("in/link.cu"));
  EXPECT_THAT(marks(),
              ::testing::UnorderedElementsAre(named("honest", "passed"), named("neighbour", "\"plus\" is undefined"),
                                              named("flat", "\"plus\" is undefined"), named("peek", "no __global__"),
                                              named("host", "passed"), named("link", "is a link")));
  EXPECT_FALSE(std::filesystem::exists(at("ran")));
}

TEST_F(Grade, NamesStayTextAndLikeMistakesAreGrouped) {
  put("in/=1+1 <b>\"x\".cu", adding("if (i < n) c[i] = a[i] - b[i];  // <script>"));
  put("in/other.cu", adding("if (i >= n) return;\n  c[i] = -b[i] + a[i];"));
  put("in/right.cu", adding());
  const std::vector<std::string> outputs = {"--csv",      at("in/marks.csv"), "--feedback",
                                            at("in/out"), "--gradescope",     at("in/results.json")};
  marks(outputs);
  EXPECT_EQ(marks(outputs).size(), 3);
  const std::string table = read_file(at("in/marks.csv"));
  EXPECT_THAT(table, ::testing::HasSubstr("\r\n\"'=1+1 <b>\"\"x\"\"\","));
  EXPECT_THAT(table, ::testing::HasSubstr("other.cu\",false,1,1,\"Gets wrong values in c at n = 1\""));
  const std::string page = read_file(at("in/out/=1+1 _b__x_/feedback.html"));
  const std::string index = read_file(at("in/out/index.html"));
  EXPECT_THAT(page, ::testing::AllOf(::testing::HasSubstr("&lt;b&gt;"), ::testing::HasSubstr("<svg"),
                                     ::testing::HasSubstr("&lt;script&gt;")));
  EXPECT_THAT(index, ::testing::HasSubstr("(2 submissions)"));
  for (const char* forbidden : {"<b>\"x", "<script", "secret"})
    EXPECT_EQ((page + index).find(forbidden), std::string::npos) << forbidden;
  EXPECT_EQ(nlohmann::json::parse(read_file(at("in/results.json"))).at("tests").size(), 3);
  EXPECT_EQ(nlohmann::json::parse(read_file(at("in/out/right/results.json"))).at("tests").at(0).at("score"), 1);
}

TEST_F(Grade, TheStatusTellsAPassFromAFailureAndFromABadExercise) {
  put("right.cu", adding());
  put("empty.cu", adding("// TODO"));
  put("slow.cu", adding("for (unsigned k = 0; k != 1; k += 2) __syncthreads();"));
  ASSERT_EQ(gridscope({"handout", at("solution.cu"), "-o", at("handout.toml")}).status, 0);
  EXPECT_EQ(read_file(at("handout.toml")).find("secret"), std::string::npos);
  EXPECT_EQ(gridscope({"grade", at("handout.toml"), at("right.cu")}).status, 0);
  const ProcessResult failed = gridscope({"grade", "vector-add", at("right.cu"), at("empty.cu"), "--json"});
  EXPECT_EQ(failed.status, 1);
  EXPECT_EQ(nlohmann::json::parse(failed.out).at("submissions").at(1).at("n"), nlohmann::json::array({1}));
  EXPECT_THAT(gridscope({"grade", "vector-add", at("slow.cu"), "--max-steps", "1000000000", "--time-limit", "0.5"}).out,
              ::testing::HasSubstr("stopped after 0.5 s"));
  EXPECT_EQ(gridscope({"grade", at("empty.cu"), at("right.cu")}).status, 2);
  EXPECT_EQ(gridscope({"grade", "no-such", at("right.cu")}).status, 2);
  EXPECT_EQ(gridscope({"grade", "vector-add", at("right.cu"), "--csv", at("right.cu")}).status, 2);
  EXPECT_EQ(gridscope({"handout", at("solution.cu"), "-o", at("solution.cu")}).status, 2);
  EXPECT_THAT(gridscope({"exercises"}).out, ::testing::StartsWith("vector-add "));
}

}  // namespace
}  // namespace gridscope::testing
