#include <cstdio>
#include <vector>

#define BLOCK 256

__global__ void sum(const int* in, int* total, int n) {
  __shared__ int part[BLOCK];
  int t = threadIdx.x, i = blockIdx.x * blockDim.x + t;
  part[t] = i < n ? in[i] : 0;
  for (int gap = BLOCK / 2; gap > 0; gap /= 2) {
    __syncthreads();
    if (t < gap) part[t] += part[t + gap];
  }
  if (t == 0) atomicAdd(total, part[0]);
}

int main() {
  const int n = 1 << 24;
  std::vector<int> ones(n, 1);
  int *in, *total, got = 0;
  cudaMalloc(&in, n * sizeof(int)), cudaMalloc(&total, sizeof(int));
  cudaMemcpy(in, ones.data(), n * sizeof(int), cudaMemcpyHostToDevice);
  cudaMemset(total, 0, sizeof(int));
  sum<<<n / BLOCK, BLOCK>>>(in, total, n);
  cudaMemcpy(&got, total, sizeof(int), cudaMemcpyDeviceToHost);
  puts(got == n ? "PASS" : "FAIL");
  cudaFree(in), cudaFree(total);
}
