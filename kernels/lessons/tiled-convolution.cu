#define T 6
#define IN (T + 2)
__constant__ float F[3][3];

// Launch it with IN x IN threads a block.
__global__ void convolve(const float* in,
    float* out, int width, int height) {
  __shared__ float tile[IN][IN];
  int tx = threadIdx.x, ty = threadIdx.y;
  int x = blockIdx.x * T + tx - 1;
  int y = blockIdx.y * T + ty - 1;
  bool inside = x >= 0 && x < width
             && y >= 0 && y < height;
  tile[ty][tx] =
      inside ? in[y * width + x] : 0;
  __syncthreads();
  if (tx < 1 || tx > T || ty < 1 ||
      ty > T || !inside) return;
  float sum = 0;
  for (int j = 0; j < 3; ++j)
    for (int i = 0; i < 3; ++i)
      sum += F[j][i] * tile[ty+j-1][tx+i-1];
  out[y * width + x] = sum;
}
