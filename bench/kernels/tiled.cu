#define TILE 16

__global__ void tiled(const float* A, const float* B, float* C, int N) {
  __shared__ float a[TILE][TILE];
  __shared__ float b[TILE][TILE];
  int tx = threadIdx.x;
  int ty = threadIdx.y;
  int col = blockIdx.x * blockDim.x + tx;
  int row = blockIdx.y * blockDim.y + ty;
  float sum = 0;
  for (int start = 0; start < N; start += TILE) {
    a[ty][tx] = A[row * N + start + tx];
    b[ty][tx] = B[(start + ty) * N + col];
    __syncthreads();
    for (int k = 0; k < TILE; ++k) sum += a[ty][k] * b[k][tx];
    __syncthreads();
  }
  C[row * N + col] = sum;
}
