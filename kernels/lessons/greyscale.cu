__global__ void toGrey(
    const unsigned char* rgb,
    unsigned char* grey,
    int width, int height) {
  int col = blockIdx.x * blockDim.x
          + threadIdx.x;
  int row = blockIdx.y * blockDim.y
          + threadIdx.y;
  int i = row * width + col;
  if (col < width && row < height) {
    grey[i] = 0.21f * rgb[3 * i]
            + 0.72f * rgb[3 * i + 1]
            + 0.07f * rgb[3 * i + 2];
  }
}
