#include <cstdio>
#include <vector>

#define TILE 16

__global__ void tiledProduct(const float* A, const float* B, float* C, int n) {
  __shared__ float a[TILE][TILE], b[TILE][TILE];
  int x = threadIdx.x, y = threadIdx.y, row = blockIdx.y * TILE + y, col = blockIdx.x * TILE + x;
  float sum = 0;
  for (int start = 0; start < n; start += TILE) {
    a[y][x] = A[row * n + start + x];
    b[y][x] = B[(start + y) * n + col];
    __syncthreads();
    for (int k = 0; k < TILE; k++) sum += a[y][k] * b[k][x];
    __syncthreads();
  }
  C[row * n + col] = sum;
}

int main() {
  const int n = 1024;
  const size_t bytes = sizeof(float) * n * n;
  std::vector<float> a(n * n, 1), b(n * n, 2), c(n * n);
  float *A, *B, *C;
  cudaMalloc(&A, bytes), cudaMalloc(&B, bytes), cudaMalloc(&C, bytes);
  cudaMemcpy(A, a.data(), bytes, cudaMemcpyHostToDevice);
  cudaMemcpy(B, b.data(), bytes, cudaMemcpyHostToDevice);
  tiledProduct<<<dim3(n / TILE, n / TILE), dim3(TILE, TILE)>>>(A, B, C, n);
  cudaMemcpy(c.data(), C, bytes, cudaMemcpyDeviceToHost);
  puts(c.front() == 2 * n && c.back() == 2 * n ? "PASS" : "FAIL");
  cudaFree(A), cudaFree(B), cudaFree(C);
}
