__global__ void matMul(const int* A,
    const int* B, int* C, int N) {
  int col = blockIdx.x * blockDim.x
          + threadIdx.x;
  int row = blockIdx.y * blockDim.y
          + threadIdx.y;
  if (col < N && row < N) {
    int sum = 0;
    for (int k = 0; k < N; ++k)
      sum += A[row*N + k] * B[k*N + col];
    C[row * N + col] = sum;
  }
}
