extern __shared__ float s[];

__global__ void divergent(
    const float* in, float* sums, int n) {
  int t = threadIdx.x;
  int i = blockIdx.x * blockDim.x + t;
  s[t] = i < n ? in[i] : 0;
  for (int d = 1; d < blockDim.x; d *= 2) {
    __syncthreads();
    if (t % (2 * d) == 0)
      s[t] += s[t + d];
  }
  if (t == 0) sums[blockIdx.x] = s[0];
}

__global__ void convergent(
    const float* in, float* sums, int n) {
  int t = threadIdx.x;
  int i = blockIdx.x * blockDim.x + t;
  s[t] = i < n ? in[i] : 0;
  for (int d = blockDim.x/2; d > 0; d /= 2) {
    __syncthreads();
    if (t < d)
      s[t] += s[t + d];
  }
  if (t == 0) sums[blockIdx.x] = s[0];
}
