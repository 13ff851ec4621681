__global__ void average(const float* in,
    float* part, int n) {
  extern __shared__ float s[];
  int t = threadIdx.x;
  int i = blockIdx.x * blockDim.x + t;
  s[t] = i < n ? in[i] : 0;
  __syncthreads();
  for (int m = blockDim.x; m > 1;) {
    int half = (m + 1) / 2;
    if (t + half < m)
      s[t] += s[t + half];
    __syncthreads();
    m = half;
  }
  if (t == 0)
    part[blockIdx.x] = s[0] / n;
}
