// Row r has the entries from start[r]
// up to start[r + 1].
__global__ void spmv(const int* start,
    const int* col, const float* value,
    const float* x, float* y, int n) {
  int row = blockIdx.x * blockDim.x
          + threadIdx.x;
  if (row < n) {
    float sum = 0;
    for (int j = start[row];
         j < start[row + 1]; ++j)
      sum += value[j] * x[col[j]];
    y[row] = sum;
  }
}
