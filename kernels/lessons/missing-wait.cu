#include <cstdio>

__global__ void square(float* x, int n) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i < n) {
    x[i] = i * i;
  }
}

int main() {
  float* x;
  cudaMallocManaged(&x, 10 * sizeof(float));
  square<<<3, 4>>>(x, 10);
  printf("%g\n", x[9]);
  cudaFree(x);
}
