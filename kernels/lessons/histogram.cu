// The bins are a-d, e-h and so on.
#define BINS 7

__global__ void privateBins(
    const char* text, int* bins, int n) {
  __shared__ int own[BINS];
  int t = threadIdx.x;
  int i = blockIdx.x * blockDim.x + t;
  if (t < BINS) own[t] = 0;
  __syncthreads();
  int c = i < n ? text[i] - 'a' : -1;
  if (c >= 0 && c < 26)
    atomicAdd(&own[c / 4], 1);
  __syncthreads();
  if (t < BINS)
    atomicAdd(&bins[t], own[t]);
}

__global__ void globalBins(
    const char* text, int* bins, int n) {
  int i = blockIdx.x * blockDim.x
        + threadIdx.x;
  int c = i < n ? text[i] - 'a' : -1;
  if (c >= 0 && c < 26)
    atomicAdd(&bins[c / 4], 1);
}
