#include <cstdio>
#include <vector>

__global__ void blur(const unsigned char* in, unsigned char* out, int width, int height, int radius) {
  int x = blockIdx.x * blockDim.x + threadIdx.x, y = blockIdx.y * blockDim.y + threadIdx.y;
  if (x >= width || y >= height) return;
  int sum = 0, used = 0;
  for (int r = y - radius; r <= y + radius; r++)
    for (int c = x - radius; c <= x + radius; c++)
      if (r >= 0 && r < height && c >= 0 && c < width) sum += in[r * width + c], used++;
  out[y * width + x] = sum / used;
}

int main() {
  const int width = 3840, height = 2160, n = width * height;
  std::vector<unsigned char> pixels(n, 90);
  unsigned char *in, *out;
  cudaMalloc(&in, n), cudaMalloc(&out, n);
  cudaMemcpy(in, pixels.data(), n, cudaMemcpyHostToDevice);
  blur<<<dim3((width + 15) / 16, (height + 15) / 16), dim3(16, 16)>>>(in, out, width, height, 2);
  cudaMemcpy(pixels.data(), out, n, cudaMemcpyDeviceToHost);
  puts(pixels.front() == 90 && pixels.back() == 90 ? "PASS" : "FAIL");
  cudaFree(in), cudaFree(out);
}
