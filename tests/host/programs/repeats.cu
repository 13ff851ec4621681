// Each kernel is launched again and again with the same sizes. Only the values in memory change.
#include <cstdio>
#include <initializer_list>

__global__ void shift(const int* from, int* to) { to[threadIdx.x] = from[(threadIdx.x + 1) % 8] + 1; }
__global__ void follow(int* places, int* out) { out[places[threadIdx.x]++] = 1; }
__global__ void divide(int* divisors, int* out) { out[threadIdx.x] = 60 / divisors[threadIdx.x]--; }
__global__ void count(int* turns, int* out) {
  if (++turns[threadIdx.x] > 9) out[threadIdx.x + 1] = 1;
}

int* filled(int count, int first, int step) {
  int host[16], *device;
  for (int i = 0; i < count; i++) host[i] = first + i * step;
  cudaMalloc(&device, count * sizeof(int));
  cudaMemcpy(device, host, count * sizeof(int), cudaMemcpyHostToDevice);
  return device;
}

int main() {
  int *a = filled(8, 0, 10), *b = filled(8, 0, 0), got[8];
  for (int i = 0; i < 9; i++) {
    for (int* from : {a, b}) shift<<<1, 8>>>(from, from == a ? b : a);
  }
  cudaMemcpy(got, a, sizeof got, cudaMemcpyDeviceToHost);
  printf("%d %d\n", got[0], got[7]);
  int *places = filled(2, 0, 1), *divisors = filled(8, 7, 0), *turns = filled(8, 0, 0);
  for (int i = 0; i < 8; i++) follow<<<1, 2>>>(places, b);    // finds illegal-access
  for (int i = 0; i < 8; i++) divide<<<1, 8>>>(divisors, b);  // finds division-by-zero
  for (int i = 0; i < 10; i++) count<<<1, 8>>>(turns, b);     // finds illegal-access
  cudaDeviceSynchronize();
  for (int* each : {a, b, places, divisors, turns}) cudaFree(each);
}
