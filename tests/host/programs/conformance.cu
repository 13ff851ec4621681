// What CUDA's runtime returns. Built with plain nvcc, it passes on a real GPU too: that is where its values are from.
// With an argument, it ends on a fault of that name.

#include <cassert>
#include <cstdio>
#include <cstdlib>
#include <cstring>
#include <string>
#include <thread>
#include <vector>

int failures = 0;

void expect(bool holds, const char* what, int line) {
  if (!holds) printf("line %d: %s\n", line, what);
  failures += holds ? 0 : 1;
}

#define HOLDS(condition) expect(condition, #condition, __LINE__)
#define GIVES(error, call) HOLDS((call) == (error))
#define WORKS(call) GIVES(cudaSuccess, call)

__constant__ float weights[4] = {1, 2, 3, 4};
__device__ int counter = 5;
__device__ int* target;
__managed__ int shared_total = 7;

struct Columns {
  float x[1 << 20];
  float y[1 << 20];
};

struct Node {
  int value;
  Node* next;
};

__global__ void add(int* data, int amount, int n) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i < n) data[i] += amount;
}

__global__ void use_variables() {
  counter += (int)weights[3];
  shared_total *= 2;
  *target = 11;
}

__global__ void number_cells(char* base, size_t pitch) {
  ((int*)(base + threadIdx.y * pitch))[threadIdx.x] = 10 * threadIdx.y + threadIdx.x;
}

__global__ void reverse(Node** head) {
  Node* done = nullptr;
  for (Node* node = *head; node != nullptr;) {
    Node* rest = node->next;
    node->next = done;
    done = node;
    node = rest;
  }
  *head = done;
}

__global__ void copy_column(Columns* columns) { columns->y[threadIdx.x] = columns->x[threadIdx.x]; }
__global__ void __launch_bounds__(64) bounded() {}
__global__ void store(int* place) { *place = 1; }
__global__ void insist(int value) { assert(value == 0); }
__global__ void give_up() { __trap(); }
__global__ void say(int number) { printf("kernel %d\n", number); }

void allocation() {
  void* memory = &memory;
  WORKS(cudaMalloc(&memory, 0));
  HOLDS(memory == nullptr);
  GIVES(cudaErrorMemoryAllocation, cudaMalloc(&memory, size_t{1} << 50));
  GIVES(cudaErrorMemoryAllocation, cudaPeekAtLastError());
  GIVES(cudaErrorMemoryAllocation, cudaGetLastError());
  WORKS(cudaGetLastError());
  GIVES(cudaErrorInvalidValue, cudaMalloc(nullptr, 4));
  WORKS(cudaFree(nullptr));

  char *device, *pinned, *managed;
  std::vector<char> plain(1 << 16);
  WORKS(cudaMalloc(&device, 256));
  WORKS(cudaMallocHost(&pinned, 256));
  WORKS(cudaMallocManaged(&managed, 256));
  const auto type_of = [](const void* pointer) {
    cudaPointerAttributes attributes;
    WORKS(cudaPointerGetAttributes(&attributes, pointer));
    return attributes.type;
  };
  HOLDS(type_of(device + 8) == cudaMemoryTypeDevice && type_of(pinned) == cudaMemoryTypeHost);
  HOLDS(type_of(managed) == cudaMemoryTypeManaged && type_of(plain.data()) == cudaMemoryTypeUnregistered);
  GIVES(cudaErrorInvalidValue, cudaHostGetDevicePointer(&memory, plain.data(), 0));
  WORKS(cudaHostRegister(plain.data(), plain.size(), 0));
  GIVES(cudaErrorHostMemoryAlreadyRegistered, cudaHostRegister(plain.data(), plain.size(), 0));
  WORKS(cudaHostUnregister(plain.data()));
  GIVES(cudaErrorHostMemoryNotRegistered, cudaHostUnregister(plain.data()));
  for (char* wrong : {plain.data(), device + 8, pinned}) GIVES(cudaErrorInvalidValue, cudaFree(wrong));
  GIVES(cudaErrorInvalidValue, cudaFreeHost(device));
  WORKS(cudaFree(device));
  GIVES(cudaErrorInvalidValue, cudaFree(device));
  WORKS(cudaFreeHost(pinned));
  WORKS(cudaFree(managed));
}

void copies() {
  int host[128] = {1, 2, 3}, other[128], *device;
  const size_t bytes = 64 * sizeof(int);
  WORKS(cudaMalloc(&device, bytes));
  WORKS(cudaMemcpy(device, host, bytes, cudaMemcpyDefault));
  WORKS(cudaMemcpy(device + 32, device, 8, cudaMemcpyDeviceToDevice));
  WORKS(cudaMemset(device + 2, 1, 4));
  WORKS(cudaMemcpy(other, device, bytes, cudaMemcpyDeviceToHost));
  HOLDS(other[1] == 2 && other[2] == 0x01010101 && other[33] == 2 && other[34] == 0);
  WORKS(cudaMemcpy(nullptr, nullptr, 0, cudaMemcpyHostToDevice));
  GIVES(cudaErrorInvalidValue, cudaMemcpy(device, host, 2 * bytes, cudaMemcpyHostToDevice));
  GIVES(cudaErrorInvalidValue, cudaMemcpy(host, device, bytes, cudaMemcpyHostToDevice));
  GIVES(cudaErrorInvalidMemcpyDirection, cudaMemcpy(device, host, bytes, (cudaMemcpyKind)7));
  GIVES(cudaErrorInvalidValue, cudaMemset(device, 0, 2 * bytes));
  GIVES(cudaErrorInvalidValue, cudaMemset(host, 0, bytes));
  WORKS(cudaFree(device));
  GIVES(cudaErrorInvalidValue, cudaMemcpy(device, host, bytes, cudaMemcpyHostToDevice));

  char* rows;
  size_t pitch;
  int cells[3][5];
  WORKS(cudaMallocPitch(&rows, &pitch, sizeof cells[0], 3));
  HOLDS(pitch == 512);
  number_cells<<<1, dim3(5, 3)>>>(rows, pitch);
  WORKS(cudaMemset2D(rows + pitch, pitch, 0, sizeof(int), 2));
  WORKS(cudaMemcpy2D(cells, sizeof cells[0], rows, pitch, sizeof cells[0], 3, cudaMemcpyDeviceToHost));
  HOLDS(cells[0][4] == 4 && cells[1][0] == 0 && cells[2][0] == 0 && cells[2][3] == 23);
  GIVES(cudaErrorInvalidPitchValue, cudaMemcpy2D(cells, 4, rows, pitch, 20, 3, cudaMemcpyDeviceToHost));

  char volume[2][3][4];
  cudaMemcpy3DParms copy = {};
  copy.extent = make_cudaExtent(4, 3, 2);
  WORKS(cudaMalloc3D(&copy.srcPtr, copy.extent));
  WORKS(cudaMemset3D(copy.srcPtr, 9, copy.extent));
  WORKS(cudaMemset((char*)copy.srcPtr.ptr + 4 * copy.srcPtr.pitch + 2, 5, 1));
  copy.dstPtr = make_cudaPitchedPtr(volume, 4, 4, 3);
  copy.kind = cudaMemcpyDeviceToHost;
  WORKS(cudaMemcpy3D(&copy));
  HOLDS(volume[1][2][3] == 9 && volume[1][1][2] == 5);
}

void variables() {
  int number = 0, *place;
  float four[8] = {0, 0, 0, 30};
  WORKS(cudaMemcpyFromSymbol(&number, counter, sizeof number));
  HOLDS(number == 5 && shared_total == 7);
  WORKS(cudaMemcpyToSymbol(weights, four + 3, sizeof(float), 3 * sizeof(float)));
  WORKS(cudaMalloc(&place, sizeof(int)));
  WORKS(cudaMemcpyToSymbol(target, &place, sizeof place));
  use_variables<<<1, 1>>>();
  WORKS(cudaMemcpy(&number, place, sizeof number, cudaMemcpyDeviceToHost));
  HOLDS(number == 11 && shared_total == 14);
  WORKS(cudaGetSymbolAddress((void**)&place, counter));
  add<<<1, 1>>>(place, 100, 1);
  WORKS(cudaMemcpyFromSymbol(&number, counter, sizeof number));
  HOLDS(number == 135);
  GIVES(cudaErrorInvalidValue, cudaMemcpyToSymbol(weights, four, sizeof four));
  GIVES(cudaErrorInvalidSymbol, cudaMemcpyToSymbol(number, four, 4));
  GIVES(cudaErrorInvalidMemcpyDirection, cudaMemcpyToSymbol(weights, four, 4, 0, cudaMemcpyDeviceToHost));
}

void pointers_in_memory() {
  Node** head;
  WORKS(cudaMallocManaged(&head, sizeof(Node*)));
  *head = nullptr;
  for (int value = 0; value < 100; value++) {
    Node* node;
    WORKS(cudaMallocManaged(&node, sizeof(Node)));
    *node = {value, *head};
    *head = node;
  }
  reverse<<<1, 1>>>(head);
  WORKS(cudaDeviceSynchronize());
  int next = 0;
  for (Node* node = *head; node != nullptr; node = node->next) HOLDS(node->value == next++);
  HOLDS(next == 100);

  Columns* columns;
  WORKS(cudaMallocManaged(&columns, sizeof(Columns)));
  columns->x[3] = 8;
  copy_column<<<1, 4>>>(columns);
  WORKS(cudaDeviceSynchronize());
  HOLDS(columns->y[3] == 8);
}

void streams_and_events() {
  cudaStream_t stream;
  cudaEvent_t start, end, untimed;
  int *pinned, *device, seen = 0;
  float time = -1;
  WORKS(cudaStreamCreate(&stream));
  WORKS(cudaEventCreate(&start));
  WORKS(cudaEventCreate(&end));
  WORKS(cudaEventCreateWithFlags(&untimed, cudaEventDisableTiming));
  GIVES(cudaErrorInvalidResourceHandle, cudaEventElapsedTime(&time, start, end));
  WORKS(cudaMallocHost(&pinned, sizeof(int)));
  WORKS(cudaMallocAsync(&device, sizeof(int), stream));
  *pinned = 1;
  WORKS(cudaEventRecord(start, stream));
  WORKS(cudaMemcpyAsync(device, pinned, sizeof(int), cudaMemcpyHostToDevice, stream));
  int amount = 2, n = 1;
  void* arguments[] = {&device, &amount, &n};
  WORKS(cudaLaunchKernel((void*)add, 1, 1, arguments, 0, stream));
  WORKS(cudaMemcpyAsync(pinned, device, sizeof(int), cudaMemcpyDeviceToHost, stream));
  WORKS(cudaLaunchHostFunc(stream, [](void* flag) { *(int*)flag = 1; }, &seen));
  WORKS(cudaEventRecord(untimed, stream));
  WORKS(cudaEventRecord(end, stream));
  WORKS(cudaEventSynchronize(end));
  WORKS(cudaStreamQuery(stream));
  WORKS(cudaEventElapsedTime(&time, start, end));
  HOLDS(*pinned == 3 && seen == 1 && time >= 0);
  GIVES(cudaErrorInvalidResourceHandle, cudaEventElapsedTime(&time, start, untimed));
  GIVES(cudaErrorInvalidResourceHandle, cudaEventDestroy(nullptr));
  GIVES(cudaErrorInvalidResourceHandle, cudaStreamDestroy(nullptr));
  WORKS(cudaStreamDestroy(stream));
}

void launches_and_the_device() {
  cudaGetLastError();
  add<<<1, 1025>>>(nullptr, 0, 0);
  WORKS(cudaDeviceSynchronize());
  std::thread([] { WORKS(cudaGetLastError()); }).join();
  GIVES(cudaErrorInvalidValue, cudaGetLastError());
  bounded<<<1, 65>>>();
  GIVES(cudaErrorInvalidValue, cudaGetLastError());
  HOLDS(std::string(cudaGetErrorName(cudaErrorInvalidValue)) == "cudaErrorInvalidValue");
  HOLDS(std::string(cudaGetErrorString(cudaSuccess)) == "no error");

  cudaDeviceProp device;
  int sms, blocks, least_grid, best_block;
  GIVES(cudaErrorInvalidDevice, cudaSetDevice(99));
  WORKS(cudaGetDeviceProperties(&device, 0));
  WORKS(cudaDeviceGetAttribute(&sms, cudaDevAttrMultiProcessorCount, 0));
  HOLDS(device.maxThreadsPerBlock == 1024 && device.maxThreadsDim[2] == 64 && device.warpSize == 32);
  HOLDS(device.sharedMemPerBlock == 49152 && device.maxGridSize[1] == 65535 && sms == device.multiProcessorCount);
  WORKS(cudaOccupancyMaxActiveBlocksPerMultiprocessor(&blocks, add, 256, 0));
  HOLDS(blocks * 256 == device.maxThreadsPerMultiProcessor);
  WORKS(cudaOccupancyMaxPotentialBlockSize(&least_grid, &best_block, add));
  HOLDS(least_grid * best_block == sms * device.maxThreadsPerMultiProcessor);

  say<<<1, 1>>>(1);
  printf("host 1\n");
  WORKS(cudaDeviceSynchronize());
  printf("host 2\n");
}

void edges_of_memory() {
  char *device, *pinned, *managed, host[1024] = {};
  void* memory;
  size_t pitch;
  WORKS(cudaMalloc(&device, 1024));
  WORKS(cudaMallocHost(&pinned, 64));
  WORKS(cudaMallocManaged(&managed, 8192));
  GIVES(cudaErrorInvalidValue, cudaMallocManaged(&memory, 64, 0));
  GIVES(cudaErrorInvalidValue, cudaHostAlloc(&memory, 64, 0x100));
  GIVES(cudaErrorInvalidValue, cudaHostRegister(pinned, 64, 0));
  GIVES(cudaErrorInvalidValue, cudaHostUnregister(pinned));
  GIVES(cudaErrorInvalidValue, cudaHostUnregister(nullptr));
  GIVES(cudaErrorInvalidValue, cudaHostGetDevicePointer(&memory, managed, 0));
  GIVES(cudaErrorNotSupported, cudaFreeAsync(managed, 0));
  WORKS(cudaMallocPitch(&memory, &pitch, 4, 0));
  HOLDS(pitch == 0);
  const cudaMemLocation here = {cudaMemLocationTypeDevice, 0}, absent = {cudaMemLocationTypeDevice, 99};
  WORKS(cudaMemPrefetchAsync(managed, 8192, here, 0, 0));
  GIVES(cudaErrorInvalidValue, cudaMemPrefetchAsync(managed, 1 << 26, here, 0, 0));
  GIVES(cudaErrorInvalidDevice, cudaMemPrefetchAsync(managed, 8192, absent, 0, 0));
  GIVES(cudaErrorInvalidValue, cudaMemAdvise(managed, 64, cudaMemAdviseSetPreferredLocation, absent));
  GIVES(cudaErrorInvalidValue, cudaStreamAttachMemAsync(0, managed, 0, cudaMemAttachSingle));

  WORKS(cudaMemset2D(device, 0, 0, 64, 1));
  GIVES(cudaErrorInvalidValue, cudaMemset2D(device, 16, 0, 64, 2));
  WORKS(cudaMemcpy2D(device, 0, host, 0, 64, 1, cudaMemcpyHostToDevice));
  GIVES(cudaErrorInvalidValue, cudaMemcpyToSymbol(weights, host, 4, 4 << 20));
  const auto copy_box = [&](size_t rows, cudaPos start) {
    cudaMemcpy3DParms copy = {};
    copy.srcPtr = make_cudaPitchedPtr(host, 64, 64, 4);
    copy.dstPtr = make_cudaPitchedPtr(device, 64, 64, rows);
    copy.dstPos = start;
    copy.extent = make_cudaExtent(64, 4, 2);
    copy.kind = cudaMemcpyHostToDevice;
    return cudaMemcpy3D(&copy);
  };
  WORKS(copy_box(4, {0, 0, 0}));
  GIVES(cudaErrorInvalidPitchValue, copy_box(2, {0, 0, 0}));
  GIVES(cudaErrorInvalidValue, copy_box(4, {32, 0, 0}));
  GIVES(cudaErrorInvalidValue, copy_box(4, {0, 2, 0}));
}

void edges_of_the_rest() {
  cudaStream_t stream;
  cudaEvent_t event;
  int number, greatest;
  GIVES(cudaErrorInvalidValue, cudaStreamCreateWithFlags(&stream, 7));
  GIVES(cudaErrorInvalidValue, cudaEventCreateWithFlags(&event, cudaEventInterprocess));
  GIVES(cudaErrorInvalidDeviceFunction, cudaLaunchKernel((void*)nullptr, 1, 1, nullptr, 0, 0));
  GIVES(cudaErrorInvalidDevice, cudaDeviceCanAccessPeer(&number, 0, 99));
  GIVES(cudaErrorInvalidValue, cudaDeviceSetLimit((cudaLimit)99, 1));
  WORKS(cudaDeviceGetStreamPriorityRange(&number, &greatest));
  HOLDS(greatest < number);
  WORKS(cudaDeviceGetAttribute(&number, cudaDevAttrMemoryPoolsSupported, 0));
  HOLDS(number == 1);
  std::thread([] { cudaSetDevice(99); }).join();
  std::thread([] { WORKS(cudaGetLastError()); }).join();

  say<<<1, 1>>>(2);
  const cudaStreamCallback_t callback = [](cudaStream_t, cudaError_t status, void*) {
    printf("%s\n", cudaGetErrorString(status));
    GIVES(cudaErrorNotPermitted, cudaStreamQuery(0));
  };
  WORKS(cudaStreamAddCallback(0, callback, nullptr, 0));

  void* pooled;
  size_t size;
  WORKS(cudaMallocAsync(&pooled, 64, 0));
  WORKS(cudaDeviceSynchronize());
  WORKS(cudaDeviceSetLimit(cudaLimitStackSize, 4096));
  WORKS(cudaDeviceReset());
  WORKS(cudaDeviceGetLimit(&size, cudaLimitStackSize));
  HOLDS(size == 1024);
  WORKS(cudaFree(pooled));
}

void fault(const std::string& name) {
  char* device;
  int count, number;
  WORKS(cudaMalloc(&device, 256));
  cudaGetLastError();
  if (name == "address") store<<<1, 1>>>(nullptr);
  if (name == "misaligned") store<<<1, 1>>>((int*)(device + 1));
  if (name == "assert") insist<<<1, 1>>>(1);
  if (name == "trap") give_up<<<1, 1>>>();
  const cudaError_t error = name == "address"      ? cudaErrorIllegalAddress
                            : name == "misaligned" ? cudaErrorMisalignedAddress
                            : name == "assert"     ? cudaErrorAssert
                                                   : cudaErrorLaunchFailure;
  GIVES(error, cudaDeviceSynchronize());
  GIVES(error, cudaGetLastError());
  WORKS(cudaGetLastError());
  GIVES(error, cudaMemcpy(&number, device, 4, cudaMemcpyDeviceToHost));
  GIVES(error, cudaMalloc(&device, 4));
  WORKS(cudaGetDeviceCount(&count));
  WORKS(cudaDeviceGetAttribute(&number, cudaDevAttrWarpSize, 0));
}

int main(int argc, char** argv) {
  if (argc > 1) {
    fault(argv[1]);
  } else {
    allocation();
    copies();
    variables();
    pointers_in_memory();
    streams_and_events();
    launches_and_the_device();
    edges_of_memory();
    edges_of_the_rest();
  }
  printf("%d failures\n", failures);
}
