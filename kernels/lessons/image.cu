__global__ void scale(float* P,
    int width, int height) {
  int col = blockIdx.x * blockDim.x
          + threadIdx.x;
  int row = blockIdx.y * blockDim.y
          + threadIdx.y;
  int i = row * width + col;
  if (col < width && row < height) {
    P[i] *= 2.0f;
  }
}
