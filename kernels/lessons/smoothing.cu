__global__ void smooth(const float* in,
    float* out, int n, int K) {
  int i = blockIdx.x * blockDim.x
        + threadIdx.x;
  if (i >= n) return;
  float sum = 0;
  int count = 0;
  for (int j = i - K; j <= i + K; ++j) {
    if (j < 0 || j >= n) continue;
    sum += in[j];
    ++count;
  }
  out[i] = sum / count;
}
