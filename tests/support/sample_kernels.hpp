#pragma once

// Kernels that are none of the lessons, to show that the road from source to record is a general one.

#include <array>
#include <string_view>

namespace gridscope::testing {

inline constexpr const char* grid_stride_kernel = R"(__global__ void stride(int* out, int n) {
  for (int i = blockIdx.x * blockDim.x + threadIdx.x; i < n; i += blockDim.x * gridDim.x) {
    out[i] = 2 * i;
  }
})";

inline constexpr const char* reduction_kernel = R"(__global__ void total(const int* in, int* sums, int n) {
  extern __shared__ int partial[];
  int t = threadIdx.x;
  int i = blockIdx.x * blockDim.x + t;
  partial[t] = i < n ? in[i] : 0;
  __syncthreads();
  for (int half = blockDim.x / 2; half > 0; half /= 2) {
    if (t < half) partial[t] += partial[t + half];
    __syncthreads();
  }
  if (t == 0) sums[blockIdx.x] = partial[0];
})";

/// The return keeps the two sides of the branch from joining before the barrier.
inline constexpr const char* return_in_branch_kernel = R"(__global__ void spread(int* out, int n) {
  __shared__ int squares[16];
  int t = threadIdx.x;
  if (t < 16) {
    if (n < 0) return;
    squares[t] = t * t;
  }
  __syncthreads();
  out[t] = squares[t % 16];
})";

inline constexpr const char* histogram_kernel = R"(__global__ void histogram(int* bins, int n) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i >= n) return;
  atomicAdd(&bins[i % 7], 1);
})";

inline constexpr const char* struct_kernel = R"(struct Point { float x, y; };
struct Cloud { int n; Point* points; };
__constant__ float weights[2] = {10, 20};
__device__ Point shifted(Point p, float by) { return {p.x + by, p.y + by}; }
__global__ void members(Cloud cloud) {
  int t = blockIdx.x * blockDim.x + threadIdx.x;
  Point p = shifted({weights[0], weights[1]}, t / 2);
  float both[2] = {p.x, p.y};
  if (t % 2 == 0) cloud.points[t / 2].x = both[t % 2];
  else cloud.points[t / 2].y = both[t % 2];
})";

inline constexpr const char* vector_tail_kernel = R"(__global__ void fours(float* out, const float* in) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  reinterpret_cast<float4*>(out)[i] = reinterpret_cast<const float4*>(in)[i];
})";

inline constexpr const char* faulty_kernel = R"(__global__ void faulty(int* out, int n) {
  int t = threadIdx.x;
  if (t == 1) out[t] = n / (t - 1);
  if (t == 2) *(int*)nullptr = 1;
  if (t == 3) *(int*)((char*)out + 1) = 1;
  if (t == 4) out[t - 10] = 1;
  while (t == 5 && out[t] >= 0) out[t]++;
  if (t == 6) __trap();
  out[t] = t;
})";

/// Thread 0 differs from the rest only in the 70th turn of the loop.
inline constexpr const char* late_divergence_kernel = R"(__global__ void late(int* out) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  int sum = 0;
  for (int k = 0; k < 100; k++) {
    if (k + i == 69 && i == 0) sum += 5;
  }
  out[i] = sum;
})";

inline constexpr const char* warp_sum_kernel = R"(__global__ void sums(const int* in, int* out, int n) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  int v = i < n ? in[i] : 0;
  for (int step = 16; step > 0; step /= 2) v += __shfl_down_sync(0xffffffff, v, step);
  int odd = __syncthreads_count(v % 2);
  assert(i != 70);
  if (i % 32 == 0) printf("warp %d: %d, %d odd, %.1f\n", i / 32, v, odd, v / 32.0);
  if (i < n && i % 3 == 0) out[i] = __activemask();
})";

inline constexpr std::array sample_kernels = {grid_stride_kernel, reduction_kernel,       return_in_branch_kernel,
                                              histogram_kernel,   struct_kernel,          vector_tail_kernel,
                                              faulty_kernel,      late_divergence_kernel, warp_sum_kernel};

}  // namespace gridscope::testing
