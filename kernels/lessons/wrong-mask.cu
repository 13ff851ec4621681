__global__ void minusFirst(int* in, int* out) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  int v = in[i];
  int first = __shfl_sync(0xffff, v, 0);
  out[i] = v - first;
}
