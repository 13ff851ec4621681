#include <gmock/gmock.h>

#include <nlohmann/json.hpp>
#include <set>
#include <sstream>

#include "app/base/words.hpp"
#include "app/host/run_program.hpp"
#include "app/scene/files/scene_file.hpp"
#include "tests/support/command.hpp"
#include "tests/support/engines.hpp"
#include "tests/support/launches.hpp"

namespace gridscope::testing {
namespace {

using Json = nlohmann::json;
using Arguments = std::vector<std::string>;
using ::testing::HasSubstr;

std::string program(const std::string& name) { return GRIDSCOPE_TESTS "/host/programs/" + name; }

struct Ran : ProcessResult {
  Json report;
};

Ran run(Arguments arguments, const std::string& engine = "cpu", const std::string& input = "") {
  const ScratchFolder folder;
  const std::filesystem::path report = folder.path() / "report.json";
  arguments.insert(arguments.begin(),
                   {gridscope_binary().string(), "run", "--engine", engine, "--report", report.string()});
  const ProcessResult result = run_process(arguments, input, std::chrono::minutes(2));
  return {result, Json::parse(read_file(report))};
}

/// The errors and warnings, by the lines of the host code.
std::set<std::pair<int, std::string>> raised_in(const Json& report) {
  std::set<std::pair<int, std::string>> raised;
  for (const Json& finding : report["findings"]) {
    if (finding["severity"] != "note") raised.emplace(finding["line"], finding["kind"]);
  }
  for (const Json& launch : report["launches"]) {
    for (const Json& finding : launch["findings"]) {
      if (finding["severity"] != "note") raised.emplace(launch["host"]["line"], finding["kind"]);
    }
  }
  return raised;
}

/// Returns what the comments of a program say that it is to get.
std::set<std::pair<int, std::string>> expected_in(const std::string& name) {
  std::set<std::pair<int, std::string>> expected;
  const std::string source = read_file(program(name));
  int number = 0;
  for (const std::string_view line : lines_of(source)) {
    ++number;
    const std::size_t comment = line.find("// finds ");
    std::istringstream kinds(comment == std::string_view::npos ? "" : std::string(line.substr(comment + 9)));
    for (std::string kind; kinds >> kind;) expected.emplace(number, kind);
  }
  return expected;
}

class WholePrograms : public OnEngine {
 protected:
  static Ran run_here(const Arguments& arguments) {
    return run(arguments, GetParam() == EngineKind::gpu ? "gpu" : "cpu");
  }
};

// Eighteen launches each move the numbers one place down and add 1. The other kernels go wrong only in their last
// launch.
TEST_P(WholePrograms, HaveEachLaunchJudgedByItsOwnValues) {
  const Ran ran = run_here({program("repeats.cu")});
  EXPECT_EQ(ran.out, "38 28\n") << ran.err;
  EXPECT_EQ(raised_in(ran.report), expected_in("repeats.cu")) << ran.err;
}

TEST(Programs, SayWhereTheirHostCodeWasStopped) {
  const ScratchFolder folder;
  const std::filesystem::path file = folder.path() / "stuck.cu";
  write_file(file, "__global__ void k() {}\nint main() {\n  for (volatile int i = 0; i < 1;) {}\n}\n");
  const ProcessResult result = run_process({gridscope_binary().string(), "check", file.string(), "--time-limit", "4"},
                                           "", std::chrono::minutes(2));
  EXPECT_THAT(result.out, HasSubstr("stopped in host code at stuck.cu:3"));
}

TEST(Programs, AreBuiltAgainOnlyAfterAChange) {
  const ScratchFolder folder;
  write_file(folder.path() / "answer.h", "#define ANSWER 4\n");
  ProgramRequest request{
      .sources = {{{folder.path() / "a.cu", "#include \"answer.h\"\nint main() { return ANSWER; }\n"}}}};
  request.confined = true;
  request.on_output = [](std::string_view) {};
  Runner runner(EngineChoice::cpu);
  KeptBuild kept;
  const auto executable = [&] { return kept.of(request.sources, forwarded_calls(), {}).executable(); };
  EXPECT_EQ(run_program(request, kept, runner, {}).status, 4);
  const std::filesystem::path first = executable();
  EXPECT_EQ(run_program(request, kept, runner, {}).status, 4);
  EXPECT_EQ(executable(), first);
  write_file(folder.path() / "answer.h", "#define ANSWER 5\n");
  EXPECT_EQ(run_program(request, kept, runner, {}).status, 5);
}

TEST_P(WholePrograms, GetWhatARealRuntimeGives) {
  const Ran ran = run_here({program("conformance.cu")});
  EXPECT_EQ(ran.out, "host 1\nkernel 1\nhost 2\nkernel 2\nno error\n0 failures\n") << ran.err;
  for (const std::string fault : {"address", "misaligned", "assert", "trap"})
    EXPECT_EQ(run_here({program("conformance.cu"), "--", fault}).out, "0 failures\n") << fault;
}

TEST_P(WholePrograms, HaveEachMistakeFoundOnItsLine) {
  const Ran ran = run_here({program("mistakes.cu")});
  EXPECT_EQ(raised_in(ran.report), expected_in("mistakes.cu")) << ran.err;
  EXPECT_EQ(ran.status, 1);
  EXPECT_EQ(ran.out, "");
  EXPECT_THAT(ran.err, HasSubstr("cudaMemcpy needs 400 bytes of half, which has 200."));
  EXPECT_THAT(ran.err,
              HasSubstr("25 of the 100 elements of data are never written by any launch, starting at data[75]."));
  EXPECT_THAT(ran.err, HasSubstr("reached for host memory through m.cells"));
}

TEST_P(WholePrograms, HaveMissingWaitsAndUnsetValuesFoundOnTheirLines) {
  const Ran ran = run_here({program("waits_and_values.cu")});
  EXPECT_EQ(raised_in(ran.report), expected_in("waits_and_values.cu")) << ran.err;
  EXPECT_THAT(ran.err,
              HasSubstr("Host code uses managed while fill from waits_and_values.cu:40 may still be writing it."));
  EXPECT_THAT(ran.err, HasSubstr("Nothing makes b wait for a."));
}

TEST_P(WholePrograms, MayUseTheToolkitsLibraries) {
  const Ran ran = run_here({program("libraries.cu")});
  // The sums of 0 to k add up to 95 × 96 × 97 / 6.
  EXPECT_EQ(ran.out, "4560 31 1 147440\n") << ran.err;
  EXPECT_EQ(ran.report["launches"].size(), 1);
  EXPECT_THAT(raised_in(ran.report), ::testing::IsEmpty());
}

TEST_P(WholePrograms, OfTheCommonMistakesGetTheirCountsAndFindings) {
  const std::filesystem::path folder = GRIDSCOPE_TESTS "/cli/programs";
  for (const Json& answer : Json::parse(read_file(folder / "answers.json"))) {
    const std::string name = answer["program"];
    const Ran ran = run_here({(folder / (name + ".cu")).string()});
    SCOPED_TRACE(name + ran.err);
    const Json expected = answer.value("launch", Json::object()).flatten();
    for (const auto& [path, value] : expected.items()) {
      if (path.empty()) continue;
      EXPECT_EQ(ran.report["launches"].at(0).at(Json::json_pointer(path)), value) << path;
    }
    std::set<std::string> kinds;
    for (const auto& [line, kind] : raised_in(ran.report)) kinds.insert(kind);
    kinds.erase("unchecked-error");
    std::set<std::string> wanted = answer.value("finds", std::set<std::string>());
    for (const char* note : {"idle-blocks", "unread"}) wanted.erase(note);
    EXPECT_EQ(kinds, wanted);
    EXPECT_EQ(ran.out, name.starts_with("correct") ? "PASS\n" : ran.out);
  }
}

TEST_P(WholePrograms, HaveLikeLaunchesGrouped) {
  const Ran ran = run_here({program("steps.cu"), "--", "2000"});
  EXPECT_EQ(ran.out, "right\n");
  EXPECT_EQ(ran.status, 0);
  ASSERT_EQ(ran.report["launches"].size(), 1);
  EXPECT_EQ(ran.report["launches"][0]["times"], 2000);
  EXPECT_EQ(ran.report["launches"][0]["threads"]["filtered"], 4 * 256 - 1000);
  EXPECT_THAT(ran.err, HasSubstr("steps.cu:22: step<<<4, 256>>>, 2,000 times"));
}

INSTANTIATE_TEST_SUITE_P(On, WholePrograms, ::testing::Values(EngineKind::cpu, EngineKind::gpu), OnEngine::name);

class Run : public ::testing::Test {
 protected:
  std::string file(const std::string& name, const std::string& text) const {
    std::filesystem::create_directories((folder_.path() / name).parent_path());
    write_file(folder_.path() / name, text);
    return (folder_.path() / name).string();
  }
  /// `body` starts on line 3, after a launch.
  Ran run_main(const std::string& body, Arguments options = {}) const {
    options.push_back(file("main.cu",
                           "__global__ void k(int* a) { *a = 1; }\n"
                           "int main() { int* a; cudaMalloc(&a, 4); k<<<1, 1>>>(a);\n" +
                               body + "}\n"));
    return run(options);
  }

  ScratchFolder folder_;
};

TEST_F(Run, TakesSeveralFilesHeadersMacrosArgumentsAndInput) {
  const std::string odd = "é \"$(touch x)`,;'/";
  file(odd + "include/scale.cuh", "template <class T> __global__ void scale(T* a) {\n  a[threadIdx.x] *= FACTOR;\n}\n");
  file(odd + "beside.h", "int scaled(int value);\n");
  const std::string main =
      file(odd + "main.cpp",
           "\xEF\xBB\xBF#include <cstdio>\r\n#include \"beside.h\"\r\n"
           "int main(int, char** v) { int x; scanf(\"%d\", &x); printf(\"%d %s %s\\n\", scaled(x), v[1], WORD); }");
  const std::string kernels = file(odd + "a$b.cu", R"(#include <scale.cuh>
int scaled(int value) {
  int* a;
  cudaMallocManaged(&a, 4);
  *a = value;
  scale<<<1, 2>>>(a);
  cudaThreadSynchronize();
  return *a;
})");
  const std::filesystem::path scenes = folder_.path() / "scenes";
  const Ran ran = run({main, "-I", (folder_.path() / odd / "include").string(), "-DFACTOR=6", "-D",
                       "WORD=\"$HOME, `x`\"", kernels, "--scenes", scenes.string(), "--", "--help"},
                      "cpu", "7\n");
  EXPECT_EQ(ran.out, "42 --help $HOME, `x`\n") << ran.err;
  EXPECT_THAT(ran.err, HasSubstr("a$b.cu:6: scale<int><<<1, 2>>>\n  error: illegal-access, scale.cuh:2:"));
  const Json again = Json::parse(gridscope({"check", (scenes / "1-scale.toml").string(), "--json"}).out)["launches"][0];
  EXPECT_EQ(again["threads"], ran.report["launches"][0]["threads"]);
}

TEST_F(Run, FindsMistakesInAHeaderThatIsNotUtf8AndCountsLostOutput) {
  file("k.cuh",
       "// \xDC\n__global__ void k(int* a, int n) {\n int i = blockIdx.x * blockDim.x + threadIdx.x;\n"
       " a[i] = 1;\n a[0] += i;\n}\nconst char* size = \"gr\xF6\xDF\";\n");
  const Ran ran = run({file("main.cu", R"(#include <cstdio>
#include "k.cuh"
int main() { int* a; cudaMalloc(&a, 40); k<<<1, 32>>>(a, 10); cudaDeviceSynchronize(); puts(size); })")});
  EXPECT_EQ(ran.status, 1);
  EXPECT_EQ(ran.out, "gr\xF6\xDF\n");
  EXPECT_THAT(ran.err, ::testing::AllOf(HasSubstr("illegal-access"), HasSubstr("race")));
  EXPECT_THAT(run({file("say.cu", R"(#include <cstdio>
__global__ void say() { printf("."); }
int main() { say<<<257, 256>>>(); cudaDeviceSynchronize(); })")})
                  .err,
              HasSubstr("no room for 256 more calls"));
}

TEST_F(Run, SavesALaunchAsASceneWithItsData) {
  ASSERT_EQ(run({program("steps.cu"), "--scenes", folder_.path().string()}).status, 0);
  Document document = read_scene(read_file(folder_.path() / "1-step.toml"), "");
  EXPECT_EQ(read_scene(scene_text(document), ""), document);
  EXPECT_EQ(document.scene.data, Shape{{1000}});
  Runner runner(EngineChoice::cpu);
  EXPECT_EQ(runner.run(plan_of(document.scene)).trace.final_bits(1, 999), 1006 * 3 + 7);
  document.scene.block = {{200}};
  EXPECT_EQ(runner.run(plan_of(document.scene)).report.counts.arrays[1].unwritten.count, 1000 - 4 * 200);
}

TEST(CapturedScene, OfFormatFourRunsOnItsOwnData) {
  const Document document = read_scene(read_file(GRIDSCOPE_TESTS "/scene/samples/format-4.toml"), "");
  EXPECT_EQ(read_scene(scene_text(document), ""), document);
  const LaunchRun outcome = Runner(EngineChoice::cpu).run(plan_of(document.scene));
  EXPECT_EQ(outcome.trace.final_bits(0, 6), 6 + 100);
  EXPECT_TRUE(outcome.report.findings.empty());
}

TEST_F(Run, BlamesADestroyedStreamButNoLaunchThatReturnsItsError) {
  const Ran ran = run_main(R"(cudaStream_t s; cudaStreamCreate(&s); cudaStreamDestroy(s); k<<<1, 1, 0, s>>>(a);
    void* arguments[] = {&a}; return cudaLaunchKernel((void*)k, 1, 2048, arguments, 0, 0) == cudaSuccess;)");
  EXPECT_EQ(raised_in(ran.report), (std::set<std::pair<int, std::string>>{{3, "bad-pointer"}, {4, "invalid-launch"}}));
}

TEST_F(Run, SharesDevicePropertiesWithACppFile) {
  const Ran ran =
      run({file("show.cpp", "#include <cuda_runtime.h>\nint lanes(const cudaDeviceProp& p) { return p.warpSize; }"),
           file("main.cu", R"(int lanes(const cudaDeviceProp&);
    int main() { cudaDeviceProp p; cudaGetDeviceProperties(&p, 0); return lanes(p) - 32; })")});
  EXPECT_EQ(ran.status, 0) << ran.err;
}

TEST(Steps, SayWhichCallsWaitAndWhichDoNothing) {
  ProgramRequest request;
  request.sources.files.push_back({"/main.cu", R"(int main() {
    int *a, *b, host; cudaMalloc(&a, 4);
    cudaMalloc(&b, 4);
    cudaMemcpy(a, b, 4, cudaMemcpyDeviceToDevice);
    cudaMemcpy(&host, b, 0, cudaMemcpyDeviceToHost);
    cudaMemcpy(&host, b, 4, cudaMemcpyDeviceToHost);
    cudaFree(a), cudaFree(b);
  })"});
  Runner runner(EngineChoice::cpu);
  const std::vector<Step> steps = run_program(request, runner, {}).steps;
  ASSERT_EQ(steps.size(), 6U);
  EXPECT_FALSE(steps[2].blocks);
  EXPECT_EQ(steps[3].kind, Step::Kind::nothing);
  EXPECT_TRUE(steps[4].blocks);
  EXPECT_EQ(steps[5].subject, "a and others");
}

TEST_F(Run, TakesOlderCudaBesideTheToolkitsHeaders) {
  const Ran ran = run({file("old.cu", R"(#include <cooperative_groups.h>
#include <cuda_fp16.h>
#include <cstdio>
#include <vector>
__global__ void k(int* a) { a[threadIdx.x] = __shfl_down((int)threadIdx.x, 2); }
int main() {
  cudaDeviceProp device;
  cudaGetDeviceProperties(&device, 0);
  int* a;
  cudaMallocManaged(&a, 128);
  cudaMemPrefetchAsync(a, 128, 0);
  k<<<1, 32>>>(a);
  cudaThreadSynchronize();
  std::vector<int> reserved;
  reserved.reserve(1);
  reserved[0] = a[5];
  printf("%d %d", reserved[0], device.clockRate > 0);
})")});
  EXPECT_EQ(ran.out, "7 1") << ran.err;
}

TEST_F(Run, TellsOfDeviceMemoryReadOnTheHost) {
  const Ran ran = run_main("return a[0];");
  EXPECT_EQ(ran.status, 1);
  EXPECT_THAT(ran.err, HasSubstr("bad-pointer, main.cu:3: Host code uses a, which is device memory."));
  EXPECT_THAT(run_main("cudaMallocManaged(&a, 4); cudaFree(a);\n*a = 2;").err,
              HasSubstr("bad-pointer, main.cu:4: Host code uses a, which main.cu:3 has freed."));
}

TEST_F(Run, ReportsAProgramThatFailsWithItsLaunchesSoFar) {
  const auto cases = std::to_array<std::array<std::string, 3>>({
      {"return 3;", "exited", "ended with status 3"},
      {"*(volatile int*)0 = 1;", "crashed", "crashed at main.cu:3: Segmentation fault"},
      {"abort();", "crashed", "crashed at main.cu:3: Aborted"},
      {"for (volatile int i = 0;; i = 1) {}", "stopped", "time limit of 2 s"},
      {"cudaLaunchAttribute c{cudaLaunchAttributeClusterDimension}; cudaLaunchConfig_t with{1, 1, 0, 0, &c, 1}; "
       "cudaLaunchKernelEx(&with, k, a);",
       "abandoned", "uses clusters"},
  });
  for (const auto& [body, ending, words] : cases) {
    const Ran ran = run_main(body, ending == "stopped" ? Arguments{"--time-limit", "2"} : Arguments());
    EXPECT_EQ(ran.status, 2) << body;
    EXPECT_EQ(ran.report["program"]["ending"], ending);
    EXPECT_EQ(ran.report["launches"].size(), 1) << body;
    EXPECT_THAT(ran.err, HasSubstr(words));
  }
}

TEST_F(Run, SaysInASentenceWhyItCannotBuild) {
  const auto cases = std::to_array<std::array<std::string, 2>>({
      {"\n#include <cublas_v2.h>\ncublasHandle_t h; cublasCreate(&h);", "cuBLAS"},
      {"cudaGraph_t graph; cudaGraphCreate(&graph, 0);",
       "uses CUDA graphs (cudaGraphCreate), which gridscope does not"},
      {"cudaTextureObject_t t; cudaCreateTextureObject(&t, 0, 0, 0);", "uses textures (cudaCreateTextureObject)"},
      {"\n#include \"lost.h\"\nlost();", "includes lost.h, which is not beside it"},
      {"void elsewhere(); elsewhere();", "uses elsewhere, which none of its files defines"},
      {"nonsense;", "main.cu(3): error: identifier \"nonsense\" is undefined"},
  });
  for (const auto& [body, words] : cases) {
    const Ran ran = run_main(body);
    EXPECT_EQ(ran.status, 2);
    EXPECT_EQ(ran.report["program"]["ending"], "not-built");
    EXPECT_THAT(ran.err, HasSubstr(words));
  }
}

TEST(ProgramBuild, CountsTheUsageOfAKernelOnACardThatIsNewerThanNvcc) {
  const ScratchFolder folder;
  const Sources sources{{{folder.path() / "main.cu", R"(extern "C" __global__ void reverse(float* a) {
  __shared__ float tile[100];
  tile[threadIdx.x] = a[threadIdx.x];
  __syncthreads();
  a[threadIdx.x] = tile[99 - threadIdx.x];
}
int main() {})"}},
                        {},
                        {},
                        {},
                        true};
  EXPECT_EQ(Build(sources, forwarded_calls(), {}).usage_of("reverse", 990).shared_bytes, 400);
}

TEST(Manual, NamesEachCallThatIsSupported) {
  const std::string page = read_file(GRIDSCOPE_TESTS "/../docs/programs.md");
  const std::vector<std::string_view> calls = forwarded_calls();
  for (std::string_view call : calls) {
    for (const std::string_view variant : {"Async", "WithFlags"}) {
      if (call.ends_with(variant) && std::ranges::count(calls, call.substr(0, call.size() - variant.size())) > 0)
        call.remove_suffix(variant.size());
    }
    EXPECT_TRUE(call.starts_with("__") || page.find(fmt::format("`{}`", call)) != std::string::npos) << call;
  }
}

}  // namespace
}  // namespace gridscope::testing
