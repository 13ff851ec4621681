// Recursion, halves, fused arithmetic and long loops, against values worked out on the host.

#include <gmock/gmock.h>

#include <cmath>

#include "app/compile/compile_program.hpp"
#include "tests/support/engines.hpp"

namespace gridscope::testing {
namespace {

class Language : public OnEngine {
 protected:
  template <class T>
  std::vector<T> after(const std::string& source, std::vector<T> values, Count threads) {
    const Summary summary =
        run_in_place(compile_program(source), 1, threads, std::as_writable_bytes(std::span(values)));
    EXPECT_EQ(summary.faults, Summary().faults);
    return values;
  }
};

TEST_P(Language, FunctionsMayCallThemselvesAndEachOther) {
  const std::string source = R"(
    struct Pair { int low, high; };
    __device__ int fibonacci(int n) { return n < 2 ? n : fibonacci(n - 1) + fibonacci(n - 2); }
    __device__ bool is_odd(int n);
    __device__ bool is_even(int n) { return n == 0 || is_odd(n - 1); }
    __device__ bool is_odd(int n) { return n != 0 && is_even(n - 1); }
    __device__ Pair halve(Pair p) { return p.high - p.low < 2 ? p : halve({(p.low + p.high) / 2, p.high}); }
    __device__ void add_up(int n, int* total) { int rest[1] = {0}; if (n > 0) add_up(n - 1, rest); *total = rest[0] + n; }
    __global__ void k(int* out) {
      int t = threadIdx.x;
      out[t] = fibonacci(t); out[8 + t] = is_even(t); out[16 + t] = halve({0, t + 1}).low; add_up(t, out + 24 + t);
    })";
  EXPECT_THAT(after(source, std::vector<int>(32), 8),
              ::testing::ElementsAreArray({0, 1, 1, 2, 3, 5, 8, 13, 1, 0, 1, 0, 1,  0,  1,  0,
                                           0, 1, 2, 3, 4, 5, 6, 7,  0, 1, 3, 6, 10, 15, 21, 28}));
}

TEST_P(Language, FunctionsMayBeVirtualOrCalledThroughPointers) {
  const std::string source = R"(
    struct Shape { __device__ virtual int area() const = 0; };
    struct Square : Shape { int side = 3; __device__ int area() const override { return side * side; } };
    struct Point : Shape { __device__ int area() const override { return 0; } };
    __device__ int twice(int x) { return 2 * x; }
    __device__ int negated(int x) { return -x; }
    __device__ int (*const steps[])(int) = {twice, negated};
    __global__ void k(int* out) {
      int t = threadIdx.x;
      Square square; Point point; const Shape* shape = t < 2 ? (Shape*)&square : &point;
      out[t] = steps[t % 2](shape->area() + 1);
    })";
  EXPECT_THAT(after(source, std::vector<int>(4), 4), ::testing::ElementsAre(20, -10, 2, -1));
}

TEST_P(Language, EachCallOfNewGivesMemoryOfItsOwn) {
  const std::string source = R"(
    struct Link { int value; Link* next; };
    __global__ void k(int* out) {
      Link* list = nullptr;
      for (int j = 0; j <= threadIdx.x; ++j) list = new Link{j, list};
      while (Link* first = list) { out[threadIdx.x] += first->value; list = first->next; delete first; }
    })";
  EXPECT_THAT(after(source, std::vector<int>(4), 4), ::testing::ElementsAre(0, 1, 3, 6));
}

TEST_P(Language, EndlessRecursionRunsOutOfStack) {
  std::array<std::byte, 4> out{};
  const Program program =
      compile_program("__device__ int f(int n) { return f(n + 1) + n; }\n__global__ void k(int* out) { *out = f(0); }");
  EXPECT_EQ(run_in_place(program, 1, 2, out).faults[record::stack_overflow].threads, 2);
}

TEST_P(Language, HalvesRoundAsTheHardwareDoes) {
  const std::string source = R"(#include <cuda_fp16.h>
    #include <cuda_bf16.h>
    __global__ void k(float* v) {
      half a = v[0], b = v[1];
      half2 pair = __hfma2(__halves2half2(a, b), __halves2half2(b, b), __float2half2_rn(1));
      __shared__ half2 sum; sum = pair; atomicAdd(&sum, pair); atomicAdd(&sum.x, b);
      v[2] = a + b; v[3] = __low2float(pair); v[4] = __high2float(pair); v[5] = __float2half_rd(v[0] + 1.5f);
      v[6] = a > b; v[7] = hsqrt(b * b); v[8] = __half2int_rz(-b / a * a); v[9] = hfloor(b / __int2half_rn(2));
      v[10] = __low2float(__hgt2(pair, __float2half2_rn(11))); v[11] = sum.x; v[12] = sum.y; v[13] = a * a;
      v[14] = __bfloat162float(__float2bfloat16(v[0] + 9) + __float2bfloat16(v[1]));
    })";
  // From 2,048 to 4,096 halves are 2 apart, then 4, then 8. There a bfloat16 is 16 from the next.
  std::vector<float> given(15);
  given[0] = 2048;
  given[1] = 3;
  EXPECT_THAT(after(source, given, 1), ::testing::ElementsAreArray<float>(
                                           {2048, 3, 2052, 6144, 10, 2048, 1, 3, -3, 1, 1, 12288, 20, INFINITY, 2064}));
}

TEST_P(Language, AKernelByItselfMayUseTheToolkitsLibraries) {
  if (GetParam() == EngineKind::recorder_on_cpu) GTEST_SKIP() << "With the recorder inlined, the kernel is too long.";
  const std::string source = R"(#include <cooperative_groups.h>
    #include <cooperative_groups/reduce.h>
    #include <cub/cub.cuh>
    #include <curand_kernel.h>
    namespace cg = cooperative_groups;
    __global__ void k(int* out) {
      __shared__ cub::BlockReduce<int, 64>::TempStorage room;
      const int t = threadIdx.x, total = cub::BlockReduce<int, 64>(room).Sum(t);
      const int part = cg::reduce(cg::tiled_partition<8>(cg::this_thread_block()), t, cg::plus<int>());
      curandStatePhilox4_32_10_t state;
      curand_init(0, 0, 0, &state);
      if (t == 0) out[0] = total, out[1] = part, out[2] = curand(&state);
    })";
  // The last is Philox's published answer for a key and a counter of zeros.
  EXPECT_THAT(after(source, std::vector<int>(3), 64), ::testing::ElementsAre(63 * 32, 28, 0x6627e8d5));
}

TEST_P(Language, ProductsAreFusedUnlessTheyNameTheirRounding) {
  const float a = 1 + 0x1p-12F;
  const float square = 1 + 0x1p-11F;
  const std::string source = R"(__global__ void k(float* v) {
    float a = v[0], c = v[1], product = a * a;
    v[2] = a * a - c; v[3] = c - a * a; v[4] = product + -c; v[5] = __fmul_rn(a, a) - c;
  })";
  EXPECT_THAT(after(source, std::vector<float>{a, square, 0, 0, 0, 1}, 1),
              ::testing::ElementsAre(a, square, 0x1p-24F, -0x1p-24F, 0x1p-24F, 0));
}

TEST_P(Language, OnlyLoopsThatAreCertainToEndMayPassTheStepLimit) {
  const auto stopped = [&](std::string_view loop) {
    const Program program =
        compile_program(fmt::format("__global__ void k(int* a) {{ int n = *a + 900, z = *a; {} }}", loop));
    Launch launch = launch_on(program, 1, 2, std::array<std::byte, 4>{});
    launch.max_steps = 300;
    launch.trusts_bounded_loops = true;
    const Summary summary = engine().run(program, launch, {}).summary;
    return summary.faults[record::step_limit].threads + summary.faults[record::endless_loop].threads;
  };
  for (const char* loop :
       {"for (int i = 0; i < n; i++) for (int j = 1; j != 4; j *= 2) {}", "while (n > 0) n -= 2;",
        "for (size_t i = threadIdx.x; i <= n; i += blockDim.x * gridDim.x) {}", "do ++z; while (z < n);"})
    EXPECT_EQ(stopped(loop), 0) << loop;
  for (const char* loop :
       {"for (int i = 0; i < n; i--) {}", "for (int i = 0; i < n; i += z) {}", "for (int i = 0; i < n; i++) n++;",
        "for (unsigned i = n; i >= z; i--) {}", "for (unsigned char i = 0; i < n; i++) {}",
        "for (int i = 0; i < n;) if (z) i++;", "while (n) for (int i = 0; i < 3; i++) {}"})
    EXPECT_EQ(stopped(loop), 2) << loop;
}

INSTANTIATE_TEST_SUITE_P(Engines, Language, all_engines(), OnEngine::name);

}  // namespace
}  // namespace gridscope::testing
