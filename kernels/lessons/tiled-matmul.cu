#define T 4

__global__ void tiled(const float* A,
    const float* B, float* C, int N) {
  __shared__ float As[T][T], Bs[T][T];
  int tx = threadIdx.x, ty = threadIdx.y;
  int col = blockIdx.x * T + tx;
  int row = blockIdx.y * T + ty;
  float sum = 0;
  for (int p = 0; p * T < N; ++p) {
    int a = p * T + tx, b = p * T + ty;
    As[ty][tx] = row < N && a < N
               ? A[row * N + a] : 0;
    Bs[ty][tx] = b < N && col < N
               ? B[b * N + col] : 0;
    __syncthreads();
    for (int k = 0; k < T; ++k)
      sum += As[ty][k] * Bs[k][tx];
    __syncthreads();
  }
  if (row < N && col < N)
    C[row * N + col] = sum;
}

__global__ void naive(const float* A,
    const float* B, float* C, int N) {
  int col = blockIdx.x * T + threadIdx.x;
  int row = blockIdx.y * T + threadIdx.y;
  if (row >= N || col >= N) return;
  float sum = 0;
  for (int k = 0; k < N; ++k)
    sum += A[row*N + k] * B[k*N + col];
  C[row * N + col] = sum;
}
