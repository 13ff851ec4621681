__global__ void minScan(const int* in,
    int* out, int n) {
  extern __shared__ int s[];
  int t = threadIdx.x;
  int i = blockIdx.x * blockDim.x + t;
  s[t] = i < n ? in[i] : 0;
  __syncthreads();
  for (int d = 1; d < blockDim.x; d *= 2) {
    int left = s[t >= d ? t - d : t];
    int least = min(left, s[t]);
    __syncthreads();  // all have read
    if (t >= d) s[t] = least;
    __syncthreads();  // all have written
  }
  if (i < n) out[i] = s[t];
}
