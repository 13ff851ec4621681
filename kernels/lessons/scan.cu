extern __shared__ int s[];

__global__ void koggeStone(
    const int* in, int* out, int n) {
  int t = threadIdx.x;
  int i = blockIdx.x * blockDim.x + t;
  s[t] = i < n ? in[i] : 0;
  for (int d = 1; d < blockDim.x; d *= 2) {
    __syncthreads();
    int left = t >= d ? s[t - d] : 0;
    __syncthreads();
    if (t >= d) s[t] += left;
  }
  if (i < n) out[i] = s[t];
}

__global__ void brentKung(
    const int* in, int* out, int n) {
  int t = threadIdx.x, size = blockDim.x;
  int i = blockIdx.x * size + t;
  s[t] = i < n ? in[i] : 0;
  for (int d = 1; d < size; d *= 2) {
    __syncthreads();
    int j = (t + 1) * 2 * d - 1;
    if (j < size) s[j] += s[j - d];
  }
  for (int d = size / 4; d > 0; d /= 2) {
    __syncthreads();
    int j = (t + 1) * 2 * d - 1;
    if (j + d < size) s[j + d] += s[j];
  }
  __syncthreads();
  if (i < n) out[i] = s[t];
}
