// The benchmarks' kernels in OpenCL, for Oclgrind. Each also records its block, its thread, its index and its check.

#define RECORD(i, passed) record[i] = (int4)(get_group_id(0), get_local_id(0), i, passed)
#define TILE 16

kernel void vector(global const float* A, global const float* B, global float* C, global int4* record, int n) {
  int i = get_group_id(0) * get_local_size(0) + get_local_id(0);
  RECORD(i, i < n);
  if (i < n) {
    C[i] = A[i] + B[i];
  }
}

kernel void blur(global const float* in, global float* out, global int4* record, int width) {
  int height = width;
  int col = get_group_id(0) * get_local_size(0) + get_local_id(0);
  int row = get_group_id(1) * get_local_size(1) + get_local_id(1);
  RECORD(row * width + col, col < width && row < height);
  if (col < width && row < height) {
    float sum = 0;
    int count = 0;
    for (int y = row - 1; y <= row + 1; ++y) {
      for (int x = col - 1; x <= col + 1; ++x) {
        if (y >= 0 && y < height && x >= 0 && x < width) {
          sum += in[y * width + x];
          ++count;
        }
      }
    }
    out[row * width + col] = sum / count;
  }
}

kernel void tiled(global const float* A, global const float* B, global float* C, global int4* record, int N) {
  local float a[TILE][TILE];
  local float b[TILE][TILE];
  int tx = get_local_id(0);
  int ty = get_local_id(1);
  int col = get_group_id(0) * get_local_size(0) + tx;
  int row = get_group_id(1) * get_local_size(1) + ty;
  RECORD(row * N + col, 1);
  float sum = 0;
  for (int start = 0; start < N; start += TILE) {
    a[ty][tx] = A[row * N + start + tx];
    b[ty][tx] = B[(start + ty) * N + col];
    barrier(CLK_LOCAL_MEM_FENCE);
    for (int k = 0; k < TILE; ++k) sum += a[ty][k] * b[k][tx];
    barrier(CLK_LOCAL_MEM_FENCE);
  }
  C[row * N + col] = sum;
}

// These two are the kernels of the homework programs, and record nothing.
kernel void tiled_product(global const float* A, global const float* B, global float* C, int n) {
  local float a[TILE][TILE];
  local float b[TILE][TILE];
  int x = get_local_id(0), y = get_local_id(1), row = get_global_id(1), col = get_global_id(0);
  float sum = 0;
  for (int start = 0; start < n; start += TILE) {
    a[y][x] = A[row * n + start + x];
    b[y][x] = B[(start + y) * n + col];
    barrier(CLK_LOCAL_MEM_FENCE);
    for (int k = 0; k < TILE; ++k) sum += a[y][k] * b[k][x];
    barrier(CLK_LOCAL_MEM_FENCE);
  }
  C[row * n + col] = sum;
}

kernel void sum(global const int* in, global int* total, int n) {
  local int part[256];
  int t = get_local_id(0), i = get_global_id(0);
  part[t] = i < n ? in[i] : 0;
  for (int gap = 128; gap > 0; gap /= 2) {
    barrier(CLK_LOCAL_MEM_FENCE);
    if (t < gap) part[t] += part[t + gap];
  }
  if (t == 0) atomic_add(total, part[0]);
}
