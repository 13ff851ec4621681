__global__ void blur(const float* in, float* out, int width, int height) {
  int col = blockIdx.x * blockDim.x + threadIdx.x;
  int row = blockIdx.y * blockDim.y + threadIdx.y;
  if (col < width && row < height) {
    float sum = 0;
    int count = 0;
    for (int y = row - 1; y <= row + 1; ++y) {
      for (int x = col - 1; x <= col + 1; ++x) {
        if (y >= 0 && y < height && x >= 0 && x < width) {
          sum += in[y * width + x];
          ++count;
        }
      }
    }
    out[row * width + col] = sum / count;
  }
}
