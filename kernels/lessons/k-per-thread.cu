__global__ void chunks(float* A, int n) {
  int t = blockIdx.x * blockDim.x
        + threadIdx.x;
  int all = gridDim.x * blockDim.x;
  int k = (n + all - 1) / all;
  for (int j = 0; j < k; ++j) {
    int i = t * k + j;
    if (i < n) A[i] *= 2;
  }
}

__global__ void strided(float* A, int n) {
  int t = blockIdx.x * blockDim.x
        + threadIdx.x;
  int all = gridDim.x * blockDim.x;
  for (int i = t; i < n; i += all)
    A[i] *= 2;
}
