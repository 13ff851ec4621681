#define R 1

__global__ void blur(const uchar3* in,
    uchar3* out, int width, int height) {
  int col = blockIdx.x * blockDim.x
          + threadIdx.x;
  int row = blockIdx.y * blockDim.y
          + threadIdx.y;
  if (col < width && row < height) {
    int r = 0, g = 0, b = 0, count = 0;
    for (int y = row-R; y <= row+R; ++y)
      for (int x = col-R; x <= col+R; ++x) {
        if (x < 0 || x >= width) continue;
        if (y < 0 || y >= height) continue;
        uchar3 p = in[y * width + x];
        r += p.x; g += p.y; b += p.z;
        ++count;
      }
    out[row * width + col] = make_uchar3(
        r / count, g / count, b / count);
  }
}
