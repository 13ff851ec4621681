// What CUDA has removed and course code still uses. It goes ahead of each .cu file of a whole program, and of
// each C++ file that names cudaDeviceProp, so that all mean the same struct.
#pragma once

#include <cuda_runtime.h>

// The toolkit still declares these when it compiles for the host.
#ifdef __CUDA_ARCH__
#define GRIDSCOPE_SHUFFLE(name)                                 \
  template <class T>                                            \
  inline __device__ T name(T value, int lane, int width = 32) { \
    return name##_sync(__activemask(), value, lane, width);     \
  }
GRIDSCOPE_SHUFFLE(__shfl)
GRIDSCOPE_SHUFFLE(__shfl_up)
GRIDSCOPE_SHUFFLE(__shfl_down)
GRIDSCOPE_SHUFFLE(__shfl_xor)
#undef GRIDSCOPE_SHUFFLE
inline __device__ unsigned gridscopeBallot(int holds) { return __ballot_sync(__activemask(), holds); }
inline __device__ int gridscopeAny(int holds) { return __any_sync(__activemask(), holds); }
inline __device__ int gridscopeAll(int holds) { return __all_sync(__activemask(), holds); }
// Libraries have things of their own with these names, and a plain renaming does those no harm.
#define __ballot gridscopeBallot
#define __any gridscopeAny
#define __all gridscopeAll
#endif

#if CUDART_VERSION < 13000

// CUDA 12 still has the rest. It lacks these forms, in which code for CUDA 13 names a place.
#if CUDART_VERSION >= 12020
inline cudaError_t cudaMemPrefetchAsync(const void* memory, size_t bytes, cudaMemLocation place, unsigned flags,
                                        cudaStream_t stream = 0) {
  return cudaMemPrefetchAsync_v2(memory, bytes, place, flags, stream);
}

inline cudaError_t cudaMemAdvise(const void* memory, size_t bytes, cudaMemoryAdvise advice, cudaMemLocation place) {
  return cudaMemAdvise_v2(memory, bytes, advice, place);
}
#endif

#else

inline cudaError_t cudaThreadSynchronize() { return cudaDeviceSynchronize(); }
inline cudaError_t cudaThreadExit() { return cudaDeviceReset(); }

inline cudaMemLocation gridscopeLocation(int device) {
  return {device == cudaCpuDeviceId ? cudaMemLocationTypeHost : cudaMemLocationTypeDevice, device};
}

inline cudaError_t cudaMemPrefetchAsync(const void* memory, size_t bytes, int device, cudaStream_t stream = 0) {
  return cudaMemPrefetchAsync(memory, bytes, gridscopeLocation(device), 0, stream);
}

inline cudaError_t cudaMemAdvise(const void* memory, size_t bytes, cudaMemoryAdvise advice, int device) {
  return cudaMemAdvise(memory, bytes, advice, gridscopeLocation(device));
}

struct gridscopeDeviceProp : cudaDeviceProp {
  int clockRate, memoryClockRate, deviceOverlap, kernelExecTimeoutEnabled, computeMode;
};

inline cudaError_t cudaGetDeviceProperties(gridscopeDeviceProp* properties, int device) {
  const cudaError_t error = cudaGetDeviceProperties(static_cast<cudaDeviceProp*>(properties), device);
  if (error != cudaSuccess) return error;
  cudaDeviceGetAttribute(&properties->clockRate, cudaDevAttrClockRate, device);
  cudaDeviceGetAttribute(&properties->memoryClockRate, cudaDevAttrMemoryClockRate, device);
  cudaDeviceGetAttribute(&properties->deviceOverlap, cudaDevAttrGpuOverlap, device);
  cudaDeviceGetAttribute(&properties->kernelExecTimeoutEnabled, cudaDevAttrKernelExecTimeout, device);
  return cudaDeviceGetAttribute(&properties->computeMode, cudaDevAttrComputeMode, device);
}

#define cudaDeviceProp gridscopeDeviceProp

#endif
