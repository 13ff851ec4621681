// A comment that starts with "finds" names the finding that its line is to get. No other line may get one.

#include <cstdio>
#include <cstdlib>
#include <vector>

struct Matrix {
  int width;
  float* cells;
};

__global__ void twice(float* data, int n) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i < n) data[i] *= 2;
}

__global__ void fill(float* data, int n) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i < n) data[i] = i;
}

__global__ void flag_large(const float* data, int* flags, int n) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i < n && data[i] > 20) flags[i] = 1;
}

__global__ void clear(Matrix m) { m.cells[threadIdx.x] = 0; }
__global__ void greet() { printf("hello\n"); }

constexpr int n = 100;
constexpr size_t bytes = n * sizeof(float);
float global_buffer[n / 2];

float* on_device(size_t size = bytes) {
  float* memory;
  cudaMalloc(&memory, size);
  return memory;
}

void copies() {
  float whole[n] = {}, half[n / 2] = {};
  float* heap = (float*)malloc(n);
  float* pointer = whole;
  std::vector<float> vector(n - 1);
  float *device = on_device(), *small = on_device(n);
  cudaMemcpy(small, whole, bytes, cudaMemcpyHostToDevice);              // finds bad-copy
  cudaMemcpy(device + 1, whole, bytes, cudaMemcpyHostToDevice);         // finds bad-copy
  cudaMemcpy(half, device, bytes, cudaMemcpyDeviceToHost);              // finds bad-copy
  cudaMemcpy(heap, device, bytes, cudaMemcpyDeviceToHost);              // finds bad-copy
  cudaMemcpy(device, vector.data(), bytes, cudaMemcpyHostToDevice);     // finds bad-copy
  cudaMemcpy(global_buffer, device, bytes, cudaMemcpyDeviceToHost);     // finds bad-copy
  cudaMemcpy(device, &pointer, bytes, cudaMemcpyHostToDevice);          // finds bad-copy
  cudaMemcpy(whole, device, bytes, cudaMemcpyHostToDevice);             // finds bad-copy
  cudaMemcpyAsync(device, whole, bytes, cudaMemcpyDeviceToHost);        // finds bad-copy
  cudaMemcpy(device, whole, bytes, cudaMemcpyHostToHost);               // finds bad-copy
  cudaMemcpy2D(whole, 40, device, 40, 40, 11, cudaMemcpyDeviceToHost);  // finds bad-copy
  cudaMemset(device, 0, bytes + 1);                                     // finds bad-copy
  cudaMemcpy(device + n / 2, half, sizeof half, cudaMemcpyHostToDevice);
  cudaMemcpy(vector.data() + 1, device, bytes - 8, cudaMemcpyDeviceToHost);
}

void elements_for_bytes() {
  float whole[n] = {};
  float* pointer = whole;
  float *a = on_device(), *b = on_device(), *c = on_device(), *d = on_device(), *e = on_device();
  cudaMemcpy(a, whole, n, cudaMemcpyHostToDevice);                  // finds bad-copy
  cudaMemset(b, 0, n);                                              // finds bad-copy
  cudaMemcpy(c, pointer, sizeof(pointer), cudaMemcpyHostToDevice);  // finds bad-copy
  for (float* each : {a, b, c}) twice<<<1, 128>>>(each, n);
  for (float* each : {d, e}) fill<<<1, 128>>>(each, n);
  cudaMemcpy(whole, d, n, cudaMemcpyDeviceToHost);  // finds bad-copy
  cudaMemcpy(whole, e, 25 * sizeof(float), cudaMemcpyDeviceToHost);
  fill<<<1, 128>>>(on_device(n), n);  // finds illegal-access
}

void frees() {
  float whole[n], *pinned, *unset = nullptr;
  float* device = on_device();
  cudaMallocHost(&pinned, bytes);
  cudaMalloc((void**)unset, bytes);  // finds bad-pointer
  cudaFree(whole);                   // finds bad-free
  cudaFree(device + 1);              // finds bad-free
  cudaFree(pinned);                  // finds bad-free
  free(device);                      // finds bad-free
  delete[] pinned;                   // finds bad-free
  cudaFree(device);
  cudaFree(device);                                          // finds bad-free
  cudaMemcpy(whole, device, bytes, cudaMemcpyDeviceToHost);  // finds bad-copy
}

void coverage() {
  float *whole = on_device(), *gappy = on_device();
  for (int start = 0; start < n; start += 25) fill<<<1, 32>>>(whole + start, 25);
  for (int start = 0; start < 75; start += 25) fill<<<1, 32>>>(gappy + start, 25);  // finds uncovered
  int* flags = (int*)on_device(2 * bytes);
  cudaMemset(flags, 0, 2 * bytes);
  fill<<<1, 128>>>((float*)flags, n);  // finds uncovered
  flags = (int*)on_device();
  cudaMemset(flags, 0, bytes);
  flag_large<<<1, 128>>>(whole, flags, n);
  // Read in full, and then the place for a small result.
  float* input = on_device();
  cudaMemset(input, 0, bytes);
  flag_large<<<1, 128>>>(input, flags, n);
  fill<<<1, 1>>>(input, 1);
}

void refusals() {
  fill<<<0, 32>>>(nullptr, 0);  // finds invalid-launch
  cudaGetLastError();
  fill<<<1, 2048>>>(nullptr, 0);  // finds invalid-launch unchecked-error
}

void pointers() {
  float whole[n];
  clear<<<1, 32>>>({n, whole});  // finds bad-pointer
  cudaDeviceReset();
  float* device = on_device();
  cudaFree(device);
  fill<<<1, 128>>>(device, n);  // finds bad-pointer
  cudaDeviceReset();
}

int main() {
  copies();
  elements_for_bytes();
  frees();
  coverage();
  pointers();
  refusals();
  greet<<<1, 2>>>();  // finds unflushed-printf
}
