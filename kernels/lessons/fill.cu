__global__ void fill(int* a, int len,
    int value) {
  int i = blockIdx.x * blockDim.x
        + threadIdx.x;
  if (i >= len) return;
  a[i] = value;
}
