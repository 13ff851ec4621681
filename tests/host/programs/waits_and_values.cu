// A comment that starts with "finds" names the finding that its line is to get. No other line may get one.

#include <cooperative_groups.h>

#include <cstdio>

__global__ void fill(int* data, int value) { data[blockIdx.x * blockDim.x + threadIdx.x] = value; }
__global__ void add_one(const int* in, int* out) { out[threadIdx.x] = in[threadIdx.x] + 1; }
__global__ void copy(const int* in, int* out) { out[threadIdx.x] = in[threadIdx.x]; }
__global__ void count(int* total) { atomicAdd(total, 1); }
__global__ void touch_row(int** rows, int row, int column) { rows[row][column] = 1; }
__global__ void meet() { cooperative_groups::this_grid().sync(); }
__global__ void use_shared(int last) {
  extern __shared__ char room[];
  room[last] = 1;
}

constexpr int n = 64;
constexpr size_t bytes = n * sizeof(int);
__device__ int on_the_device;
int host[n];
volatile int sink;

int* unset() {
  int* memory;
  cudaMalloc(&memory, bytes);
  return memory;
}

int* zeros() {
  int* memory = unset();
  cudaMemcpy(memory, host, bytes, cudaMemcpyHostToDevice);
  return memory;
}

void host_and_device() {
  int *managed, *pinned, *device = zeros();
  cudaMallocManaged(&managed, 3 * 4096);
  cudaMallocHost(&pinned, bytes);
  fill<<<1, n>>>(managed, 1);  // finds uncovered
  managed[2048] = 1;
  sink = managed[3];  // finds missing-sync
  cudaDeviceSynchronize();
  add_one<<<1, n>>>(managed, device);
  sink = managed[3];
  managed[3] = 2;  // finds missing-sync
  cudaMemcpyAsync(pinned, device, bytes, cudaMemcpyDeviceToHost);
  sink = pinned[0];  // finds missing-sync
  cudaStreamSynchronize(0);
  cudaMemcpyAsync(device, pinned, bytes, cudaMemcpyHostToDevice);
  pinned[1] = 0;  // finds missing-sync
  fill<<<1, n>>>(managed, 2);
  cudaMemcpy(host, device, 4, cudaMemcpyDeviceToHost);
  sink = managed[0] + pinned[0];
}

void streams() {
  cudaStream_t a, b, loose;
  cudaEvent_t done;
  cudaStreamCreate(&a);
  cudaStreamCreate(&b);
  cudaStreamCreateWithFlags(&loose, cudaStreamNonBlocking);
  cudaEventCreate(&done);
  int *x = zeros(), *y = zeros(), *total = zeros();
  fill<<<1, n / 2, 0, a>>>(x, 1);
  fill<<<1, n / 2, 0, b>>>(x + n / 2, 2);
  count<<<1, 1, 0, a>>>(total);
  count<<<1, 1, 0, b>>>(total);
  add_one<<<1, n, 0, b>>>(x, y);  // finds missing-sync
  add_one<<<1, n>>>(y, x);
  fill<<<1, n, 0, a>>>(x, 3);
  cudaEventRecord(done, a);
  cudaStreamWaitEvent(b, done);
  add_one<<<1, n, 0, b>>>(x, y);
  cudaStreamSynchronize(a);
  cudaMemsetAsync(x, 0, bytes, a);  // finds missing-sync
  cudaDeviceSynchronize();
  fill<<<1, n, 0, loose>>>(y, 4);
  cudaMemcpy(host, y, bytes, cudaMemcpyDeviceToHost);  // finds missing-sync
  cudaDeviceSynchronize();
}

void values() {
  int *half = unset(), *moved = unset(), *out = unset(), *managed;
  cudaMemset(half, 0, bytes / 2);
  copy<<<1, n>>>(half, moved);
  cudaMemcpy(host, moved, bytes, cudaMemcpyDeviceToHost);
  cudaMemcpy(half, moved, bytes, cudaMemcpyDeviceToDevice);
  add_one<<<1, n>>>(half, out);
  cudaMemcpy(host, out, bytes / 2, cudaMemcpyDeviceToHost);
  add_one<<<1, n>>>(half, out);  // finds uninitialized-read
  add_one<<<1, n>>>(out, moved);
  cudaMemcpy(host, moved, bytes, cudaMemcpyDeviceToHost);
  cudaMallocManaged(&managed, bytes);
  for (int i = 0; i < n - 1; ++i) managed[i] = 0;
  add_one<<<1, n>>>(managed, managed);  // finds uninitialized-read
  cudaDeviceSynchronize();
  int *ones = unset(), *far = unset();
  cudaMemset(ones, 1, bytes);  // finds memset-value
  cudaMemset(far, 0x11, bytes);
  add_one<<<1, n>>>(ones, far);
}

void many_rows() {
  int *rows[50], **table;
  for (int*& row : rows) row = zeros();
  cudaMalloc(&table, sizeof rows);
  cudaMemcpy(table, rows, sizeof rows, cudaMemcpyHostToDevice);
  touch_row<<<1, 1>>>(table, 45, n);  // finds illegal-access
}

void calls() {
  for (int frame = 0; frame < 3; ++frame) {
    int *kept, *freed;
    cudaMalloc(&kept, bytes);  // finds leak
    cudaMalloc(&freed, bytes);
    fill<<<1, n>>>(freed, 0);
    add_one<<<1, n>>>(freed, kept);
    cudaFree(freed);
  }
  int* last;
  cudaMalloc(&last, bytes);
  fill<<<1, n>>>(last, 0);
  for (int frame = 0; frame < 4; ++frame) {
    int* next;
    cudaMalloc(&next, bytes);  // finds leak
    add_one<<<1, n>>>(last, next);
    last = next;
  }
  use_shared<<<1, 1, 60000>>>(59999);  // finds invalid-launch
  cudaGetLastError();
  cudaFuncSetAttribute(use_shared, cudaFuncAttributeMaxDynamicSharedMemorySize, 60000);
  use_shared<<<1, 1, 60000>>>(59999);
  cudaLaunchCooperativeKernel((void*)meet, 3, 32, nullptr);
  cudaEvent_t start, stop;
  float time;
  cudaEventCreate(&start);
  cudaEventCreate(&stop);
  cudaEventRecord(start);
  fill<<<1, n>>>(unset(), 0);
  cudaEventRecord(stop);
  cudaEventElapsedTime(&time, start, stop);  // finds failed-call
  if (cudaSetDevice(3) == cudaSuccess) puts("There is a fourth device.");
  cudaError_t forgotten = cudaSetDevice(2);  // finds failed-call
  on_the_device = 1;                         // finds compiler-warning
  meet<<<2, 32>>>();                         // finds invalid-launch
}

int main() {
  host_and_device();
  streams();
  values();
  many_rows();
  calls();
}
