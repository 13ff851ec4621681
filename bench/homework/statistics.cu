// This is a small program of 100 lines, whose time goes into building it. It normalises some samples and bins them.

#include <cmath>
#include <cstdio>
#include <cstdlib>
#include <vector>

#define CHECK(call)                                                  \
  do {                                                               \
    const cudaError_t status = (call);                               \
    if (status != cudaSuccess) {                                     \
      printf("line %d: %s\n", __LINE__, cudaGetErrorString(status)); \
      exit(1);                                                       \
    }                                                                \
  } while (0)

constexpr int threads = 256;
constexpr int bins = 16;

// Each block adds its part of the sum and of the sum of squares.
__global__ void moments(const float* samples, float* sums, int n) {
  __shared__ float plain[threads];
  __shared__ float squared[threads];
  const int t = threadIdx.x;
  const int i = blockIdx.x * blockDim.x + t;
  const float value = i < n ? samples[i] : 0;
  plain[t] = value;
  squared[t] = value * value;
  __syncthreads();
  for (int half = threads / 2; half > 0; half /= 2) {
    if (t < half) {
      plain[t] += plain[t + half];
      squared[t] += squared[t + half];
    }
    __syncthreads();
  }
  if (t == 0) {
    atomicAdd(&sums[0], plain[0]);
    atomicAdd(&sums[1], squared[0]);
  }
}

__global__ void normalise(float* samples, float mean, float deviation, int n) {
  const int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i < n) samples[i] = (samples[i] - mean) / deviation;
}

// The bins cover two deviations on each side of the mean.
__global__ void histogram(const float* samples, int* counts, int n) {
  const int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i >= n) return;
  const int bin = static_cast<int>((samples[i] + 2) * bins / 4);
  atomicAdd(&counts[min(max(bin, 0), bins - 1)], 1);
}

int main() {
  const int n = 10000;
  const int blocks = (n + threads - 1) / threads;
  std::vector<float> samples(n);
  for (int i = 0; i < n; i++) samples[i] = i % 100;

  float* d_samples;
  float* d_sums;
  int* d_counts;
  CHECK(cudaMalloc(&d_samples, n * sizeof(float)));
  CHECK(cudaMalloc(&d_sums, 2 * sizeof(float)));
  CHECK(cudaMalloc(&d_counts, bins * sizeof(int)));
  CHECK(cudaMemcpy(d_samples, samples.data(), n * sizeof(float), cudaMemcpyHostToDevice));
  CHECK(cudaMemset(d_sums, 0, 2 * sizeof(float)));
  CHECK(cudaMemset(d_counts, 0, bins * sizeof(int)));

  moments<<<blocks, threads>>>(d_samples, d_sums, n);
  CHECK(cudaGetLastError());
  float sums[2];
  CHECK(cudaMemcpy(sums, d_sums, sizeof sums, cudaMemcpyDeviceToHost));
  const float mean = sums[0] / n;
  const float deviation = std::sqrt(sums[1] / n - mean * mean);

  normalise<<<blocks, threads>>>(d_samples, mean, deviation, n);
  CHECK(cudaGetLastError());
  histogram<<<blocks, threads>>>(d_samples, d_counts, n);
  CHECK(cudaGetLastError());
  CHECK(cudaDeviceSynchronize());

  int counts[bins];
  CHECK(cudaMemcpy(counts, d_counts, sizeof counts, cudaMemcpyDeviceToHost));
  int total = 0;
  for (int bin = 0; bin < bins; bin++) {
    printf("bin %2d: %d\n", bin, counts[bin]);
    total += counts[bin];
  }

  CHECK(cudaFree(d_samples));
  CHECK(cudaFree(d_sums));
  CHECK(cudaFree(d_counts));
  const bool is_right = total == n && std::fabs(mean - 49.5f) < 0.01f;
  printf("mean %.2f, deviation %.2f\n", mean, deviation);
  puts(is_right ? "PASS" : "FAIL");
  return is_right ? 0 : 1;
}
