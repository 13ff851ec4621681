// On the CPU, one iteration at a time:
void addLoop(const float* A,
    const float* B, float* C, int n) {
  for (int i = 0; i < n; ++i)
    C[i] = A[i] + B[i];
}

// On the GPU, a thread for each:
__global__ void add(const float* A,
    const float* B, float* C) {
  int i = threadIdx.x;
  C[i] = A[i] + B[i];
}
