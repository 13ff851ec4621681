// `check` on a file: its `main` runs, unless it cannot or is told not to.

#include <gmock/gmock.h>

#include <nlohmann/json.hpp>

#include "app/host/run_program.hpp"
#include "tests/support/command.hpp"

namespace gridscope::testing {
namespace {

class CheckOfFile : public ::testing::Test {
 protected:
  std::string saved(const std::string& name, std::string_view text) const {
    write_file(folder_.path() / name, text);
    return (folder_.path() / name).string();
  }
  nlohmann::json report_of(std::vector<std::string> arguments, int status) {
    arguments.insert(arguments.begin(), {"check", "--json"});
    const ProcessResult result = gridscope(arguments);
    EXPECT_EQ(result.status, status) << result.err;
    return nlohmann::json::parse(result.out);
  }

  ScratchFolder folder_;
};

constexpr std::string_view homework_with_argument = R"(#include <cstdio>
#include <cstdlib>
__global__ void twice(float* a, int n) { int i = blockIdx.x * blockDim.x + threadIdx.x; a[i] = 2 * i + 0 * n; }
__global__ void unused(float* a) { *a += threadIdx.x; }
int main(int argc, char** argv) {
  if (argc < 2) return puts("usage: twice N"), 1;
  int n = atoi(argv[1]);
  float* a;
  cudaMalloc(&a, n * sizeof(float));
  twice<<<(n + 63) / 64, 64>>>(a, n);
  puts("{ not JSON");
  return cudaDeviceSynchronize();
})";

TEST_F(CheckOfFile, JudgesTheLaunchesOfItsMain) {
  if (why_not_confinable()) GTEST_SKIP() << "This system cannot confine a program.";
  const std::string file = saved("homework.cu", homework_with_argument);
  nlohmann::json report = report_of({file, "--", "640"}, 0);
  ASSERT_EQ(report["launches"].size(), 2);
  EXPECT_EQ(report["launches"][0]["source"], "program");
  EXPECT_EQ(report["launches"][0]["grid"][0], 10);
  EXPECT_EQ(report["launches"][0]["headline"], "Right only when n is a multiple of 64");
  EXPECT_EQ(report["launches"][1]["source"], "assumed");
  EXPECT_EQ(report["launches"][1]["findings"][0]["kind"], "assumed-launch");
  EXPECT_EQ(report["program"]["output"], "{ not JSON\n");

  report = report_of({file, "--kernel", "twice", "--", "600"}, 1);
  ASSERT_EQ(report["launches"].size(), 1);
  EXPECT_EQ(report["launches"][0]["threads"]["illegal_access"], 40);

  const ProcessResult wanting = gridscope({"check", file, "--kernel", "twice"});
  EXPECT_EQ(wanting.status, 0);
  EXPECT_THAT(wanting.out, ::testing::HasSubstr("usage: twice N"));
  EXPECT_THAT(wanting.out, ::testing::HasSubstr("which gridscope assumed"));
  EXPECT_THAT(wanting.out, ::testing::Not(::testing::HasSubstr("No findings")));
}

TEST_F(CheckOfFile, DoesNotBlameAProgramForInputThatItLacks) {
  if (why_not_confinable()) GTEST_SKIP() << "This system cannot confine a program.";
  const std::string file = saved("reads.cu", R"(#include <fstream>
#include <iostream>
__global__ void fill(int* a, int n) { int i = blockIdx.x * blockDim.x + threadIdx.x; if (i < n) a[i] = i; }
int main(int argc, char** argv) {
  int n = 0, *a;
  std::ios::sync_with_stdio(false);
  if (argc > 1) std::ifstream(argv[1]) >> n; else std::cin >> n;
  cudaMalloc(&a, n * sizeof(int));
  fill<<<(n + 31) / 32, 32>>>(a, n);
})");
  nlohmann::json report = report_of({file}, 0);
  EXPECT_EQ(report["program"]["message"], "The program wants input.");
  EXPECT_EQ(report["launches"][0]["source"], "assumed");
  EXPECT_THAT(report_of({file, "--", "sizes.txt"}, 0)["program"]["message"],
              ::testing::HasSubstr("wants the file sizes.txt"));
  EXPECT_EQ(report_of({file, "--input", saved("input.txt", "100")}, 0)["launches"][0]["grid"][0], 4);
}

TEST_F(CheckOfFile, TakesAFlagThatIsRaisedOftenAndAPartialCopyForMeant) {
  if (why_not_confinable()) GTEST_SKIP() << "This system cannot confine a program.";
  const nlohmann::json report = report_of({saved("rounds.cu", R"(
__global__ void relax(int* a, int* changed) { int i = blockIdx.x * blockDim.x + threadIdx.x; a[i] += 1; if (i % 999 == 0) *changed = 1; }
int main() {
  const int n = 1 << 17;
  static int first[n / 4];
  int *a, *changed;
  cudaMalloc(&a, n * sizeof(int));
  cudaMalloc(&changed, sizeof(int));
  cudaMemset(a, 0, n * sizeof(int));
  for (int round = 0; round < 9; round++) relax<<<n / 256, 256>>>(a, changed);
  size_t quarter = n / 4 * sizeof(int);
  cudaMemcpy(first, a, quarter, cudaMemcpyDeviceToHost);
  cudaFree(a);
  cudaFree(changed);
})")},
                                          0);
  EXPECT_TRUE(report["findings"].empty());
  ASSERT_EQ(report["launches"].size(), 1);
  EXPECT_EQ(report["launches"][0]["findings"][0]["severity"], "warning");
}

TEST_F(CheckOfFile, RunsTheDeviceApiOfCurand) {
  if (why_not_confinable()) GTEST_SKIP() << "This system cannot confine a program.";
  const nlohmann::json report = report_of({saved("dice.cu", R"(#include <cstdio>
#include <curand_kernel.h>
#include <numbers>
__global__ void throw_darts(int* hits) {
  curandState state;
  curand_init(1, threadIdx.x, 0, &state);
  for (int k = 0; k < 500; k++) atomicAdd(hits, hypotf(curand_uniform(&state), curand_uniform(&state)) < 1);
}
int main() {
  int* hits;
  cudaMallocManaged(&hits, sizeof(int));
  *hits = 0;
  throw_darts<<<1, 32>>>(hits);
  cudaDeviceSynchronize();
  printf("%f", 4.0 * *hits / (32 * 500));
})")},
                                          0);
  EXPECT_NEAR(std::stod(report["program"]["output"].get<std::string>()), std::numbers::pi, 0.05);
  EXPECT_TRUE(report["launches"][0]["findings"].empty());
}

TEST_F(CheckOfFile, RunsNoHostCodeOnceAnOptionSetsTheLaunch) {
  const std::string file = saved("homework.cu", homework_with_argument);
  for (const char* option : {"--no-run", "--n=128", "--block=32", "--grid=1", "--set=n=64", "--array=a=4096",
                             "--fill=a=zero", "--shared=0"}) {
    const nlohmann::json report =
        nlohmann::json::parse(gridscope({"check", "--json", file, "--kernel", "twice", option}).out);
    EXPECT_FALSE(report.contains("program")) << option;
    EXPECT_EQ(report["launches"][0]["source"], "assumed") << option;
  }
  EXPECT_EQ(report_of({"vector"}, 0)["launches"][0]["source"], "given");
}

TEST_F(CheckOfFile, ChecksEachKernelThatCompilesAndNamesTheOthers) {
  const nlohmann::json report = report_of({saved("three.cu", R"(#include <cublas_v2.h>
__global__ void first(float* a, int n) { int i = blockIdx.x * blockDim.x + threadIdx.x; if (i < n) a[i] = 1; }
__global__ void broken(float* a) { a[0] = ; }
template <class T> __global__ void last(T* a, int n) { a[blockIdx.x * blockDim.x + threadIdx.x] = 1; })")},
                                          1);
  ASSERT_EQ(report["launches"].size(), 2);
  EXPECT_TRUE(report["launches"][0]["findings"].empty());
  EXPECT_EQ(report["launches"][1]["findings"][0]["kind"], "illegal-access");
  EXPECT_EQ(report["kernels_not_checked"][0]["kernel"], "broken");
}

TEST_F(CheckOfFile, ReadsAKernelsOwnHeadersAndKeepsItsLines) {
  saved("tile.h", "#pragma once\n#include <cstdio>\n#define TILE 64\ninline void say() { puts(\"host\"); }\n");
  saved("helpers.cuh", "#include \"tile.h\"\n__device__ int mirrored(int t);\n");
  saved("helpers.cu", "#include \"helpers.cuh\"\n__device__ int mirrored(int t) {\n  return TILE - 1 - t;\n}\n");
  const std::string file = saved("kernel.cu", R"(#include "helpers.cuh"
__global__ void mirror(float* a) {
  __shared__ float s[TILE];
  s[threadIdx.x] = a[threadIdx.x] * SCALE;
  a[threadIdx.x] = s[mirrored(threadIdx.x)];
})");
  nlohmann::json report = report_of({file, "-D", "SCALE=2"}, 1);
  EXPECT_EQ(report["launches"][0]["block"][0], 64);
  EXPECT_EQ(report["launches"][0]["accesses"].back()["line"], 5);

  // A figure stands alone once its headers are gone.
  const std::string plain = saved("plain.cu",
                                  "#include \"tile.h\"\n__global__ void k(int* a) { __shared__ int s[TILE]; "
                                  "s[threadIdx.x] = 1; a[threadIdx.x] = s[threadIdx.x]; }");
  const std::string figure = (folder_.path() / "figure.svg").string();
  ASSERT_EQ(gridscope({"export", plain, "-o", figure}).status, 0);
  std::filesystem::remove(folder_.path() / "tile.h");
  EXPECT_EQ(report_of({figure}, 0)["launches"][0]["block"][0], 64);
}

}  // namespace
}  // namespace gridscope::testing
