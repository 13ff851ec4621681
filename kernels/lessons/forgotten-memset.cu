__global__ void histogram(const int* values,
                          int* counts, int n) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i < n) {
    atomicAdd(&counts[values[i]], 1);
  }
}
