#include <cstdio>
#include <utility>
#include <vector>

__global__ void spread(const float* now, float* next, int n) {
  int x = blockIdx.x * blockDim.x + threadIdx.x, y = blockIdx.y * blockDim.y + threadIdx.y;
  if (x >= n || y >= n) return;
  int i = y * n + x;
  bool edge = x == 0 || y == 0 || x == n - 1 || y == n - 1;
  next[i] = edge ? now[i] : 0.25f * (now[i - 1] + now[i + 1] + now[i - n] + now[i + n]);
}

int main() {
  const int n = 512, steps = 400;
  const size_t bytes = sizeof(float) * n * n;
  std::vector<float> plate(n * n, 0);
  for (int x = 0; x < n; x++) plate[x] = 100;
  float *now, *next;
  cudaMalloc(&now, bytes), cudaMalloc(&next, bytes);
  cudaMemcpy(now, plate.data(), bytes, cudaMemcpyHostToDevice);
  for (int step = 0; step < steps; step++) {
    spread<<<dim3(n / 16, n / 16), dim3(16, 16)>>>(now, next, n);
    std::swap(now, next);
  }
  cudaMemcpy(plate.data(), now, bytes, cudaMemcpyDeviceToHost);
  puts(plate[n + n / 2] > 90 && plate[n + n / 2] < 100 ? "PASS" : "FAIL");
  cudaFree(now), cudaFree(next);
}
