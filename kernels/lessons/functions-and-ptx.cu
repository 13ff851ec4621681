__host__ __device__ float square(float x) {
  return x * x;
}

__device__ int place() {
  return blockIdx.x * blockDim.x
       + threadIdx.x;
}

__host__ float cube(float x) {
  return x * square(x);
}

__global__ void power(float* A, int n) {
  int i = place();
  if (i < n) {
    A[i] = square(A[i]);
  }
}
