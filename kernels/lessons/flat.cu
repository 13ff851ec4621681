__global__ void flatAdd(const float* A,
    const float* B, float* C, int n) {
  int b = (blockIdx.z * gridDim.y + blockIdx.y)
        * gridDim.x + blockIdx.x;
  int t = (threadIdx.z*blockDim.y + threadIdx.y)
        * blockDim.x + threadIdx.x;
  int size = blockDim.x * blockDim.y
           * blockDim.z;
  int i = b * size + t;
  if (i < n) {
    C[i] = A[i] + B[i];
  }
}
