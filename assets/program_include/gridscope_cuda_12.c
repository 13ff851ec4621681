// gridscope answers calls as CUDA 13 declares them. A program that CUDA 12 builds is linked with this file, which has
// the calls whose names, parameters or structs are different there.

#include <cuda_runtime_api.h>
#include <stddef.h>
#include <string.h>

typedef unsigned long Word;
Word gridscope_forward(const char* name, const Word* words);

#define FORWARD(name, ...) ((cudaError_t)gridscope_forward(name, (Word[10]){__VA_ARGS__}))

// Any struct of CUDA 13 fits in this.
typedef Word Room[512];

cudaError_t cudaGetDeviceProperties(struct cudaDeviceProp* properties, int device) {
  Room newer;
  const cudaError_t error = FORWARD("cudaGetDeviceProperties", properties ? (Word)newer : 0, device);
  if (error != cudaSuccess) return error;
  // The two structs are alike up to the first member that CUDA 13 has dropped.
  memset(properties, 0, sizeof *properties);
  memcpy(properties, newer, offsetof(struct cudaDeviceProp, clockRate));
  int value;
#define SET(member, attribute) (cudaDeviceGetAttribute(&value, cudaDevAttr##attribute, device), properties->member = value)
  SET(clockRate, ClockRate);
  SET(totalConstMem, TotalConstantMemory);
  SET(major, ComputeCapabilityMajor);
  SET(minor, ComputeCapabilityMinor);
  SET(textureAlignment, TextureAlignment);
  SET(texturePitchAlignment, TexturePitchAlignment);
  SET(deviceOverlap, GpuOverlap);
  SET(multiProcessorCount, MultiProcessorCount);
  SET(canMapHostMemory, CanMapHostMemory);
  SET(concurrentKernels, ConcurrentKernels);
  SET(asyncEngineCount, AsyncEngineCount);
  SET(unifiedAddressing, UnifiedAddressing);
  SET(memoryClockRate, MemoryClockRate);
  SET(memoryBusWidth, GlobalMemoryBusWidth);
  SET(l2CacheSize, L2CacheSize);
  SET(maxThreadsPerMultiProcessor, MaxThreadsPerMultiProcessor);
  SET(streamPrioritiesSupported, StreamPrioritiesSupported);
  SET(globalL1CacheSupported, GlobalL1CacheSupported);
  SET(localL1CacheSupported, LocalL1CacheSupported);
  SET(sharedMemPerMultiprocessor, MaxSharedMemoryPerMultiprocessor);
  SET(regsPerMultiprocessor, MaxRegistersPerMultiprocessor);
  SET(managedMemory, ManagedMemory);
  SET(singleToDoublePrecisionPerfRatio, SingleToDoublePrecisionPerfRatio);
  SET(concurrentManagedAccess, ConcurrentManagedAccess);
  SET(computePreemptionSupported, ComputePreemptionSupported);
  SET(canUseHostPointerForRegisteredMem, CanUseHostPointerForRegisteredMem);
  SET(sharedMemPerBlockOptin, MaxSharedMemoryPerBlockOptin);
  SET(maxBlocksPerMultiProcessor, MaxBlocksPerMultiprocessor);
  SET(hostRegisterSupported, HostRegisterSupported);
  SET(memoryPoolsSupported, MemoryPoolsSupported);
  return cudaSuccess;
}

cudaError_t cudaPointerGetAttributes(struct cudaPointerAttributes* attributes, const void* pointer) {
  Room newer;
  const cudaError_t error = FORWARD("cudaPointerGetAttributes", attributes ? (Word)newer : 0, (Word)pointer);
  if (error == cudaSuccess) memcpy(attributes, newer, sizeof *attributes);
  return error;
}

// A cudaMemLocation is passed as one word, with its type in the low half.
static Word location(int type, int id) { return (Word)(unsigned)id << 32 | (unsigned)type; }

static Word location_of_device(int device) {
  enum { on_device = 1, on_host = 2 };
  return location(device == cudaCpuDeviceId ? on_host : on_device, device);
}

cudaError_t cudaMemPrefetchAsync(const void* memory, size_t bytes, int device, cudaStream_t stream) {
  return FORWARD("cudaMemPrefetchAsync", (Word)memory, bytes, location_of_device(device), 0, (Word)stream);
}

cudaError_t cudaMemAdvise(const void* memory, size_t bytes, enum cudaMemoryAdvise advice, int device) {
  return FORWARD("cudaMemAdvise", (Word)memory, bytes, advice, location_of_device(device));
}

#if CUDART_VERSION >= 12020
cudaError_t cudaMemPrefetchAsync_v2(const void* memory, size_t bytes, struct cudaMemLocation place, unsigned flags,
                                    cudaStream_t stream) {
  return FORWARD("cudaMemPrefetchAsync", (Word)memory, bytes, location(place.type, place.id), flags, (Word)stream);
}

cudaError_t cudaMemAdvise_v2(const void* memory, size_t bytes, enum cudaMemoryAdvise advice,
                             struct cudaMemLocation place) {
  return FORWARD("cudaMemAdvise", (Word)memory, bytes, advice, location(place.type, place.id));
}
#endif

cudaError_t cudaThreadSynchronize(void) { return cudaDeviceSynchronize(); }
cudaError_t cudaThreadExit(void) { return cudaDeviceReset(); }
