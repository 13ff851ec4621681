#include <cstdio>
#include <vector>

__global__ void product(const float* A, const float* B, float* C, int n) {
  int row = blockIdx.y * blockDim.y + threadIdx.y, col = blockIdx.x * blockDim.x + threadIdx.x;
  if (row >= n || col >= n) return;
  float sum = 0;
  for (int k = 0; k < n; k++) sum += A[row * n + k] * B[k * n + col];
  C[row * n + col] = sum;
}

int main() {
  const int n = 1000;
  const size_t bytes = sizeof(float) * n * n;
  std::vector<float> a(n * n, 1), b(n * n, 2), c(n * n);
  float *A, *B, *C;
  cudaMalloc(&A, bytes), cudaMalloc(&B, bytes), cudaMalloc(&C, bytes);
  cudaMemcpy(A, a.data(), bytes, cudaMemcpyHostToDevice);
  cudaMemcpy(B, b.data(), bytes, cudaMemcpyHostToDevice);
  product<<<dim3((n + 15) / 16, (n + 15) / 16), dim3(16, 16)>>>(A, B, C, n);
  cudaMemcpy(c.data(), C, bytes, cudaMemcpyDeviceToHost);
  puts(c.front() == 2 * n && c.back() == 2 * n ? "PASS" : "FAIL");
  cudaFree(A), cudaFree(B), cudaFree(C);
}
