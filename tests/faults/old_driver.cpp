// Stands in for the libcuda.so.1 of a driver for CUDA 11.8, as far as gridscope gets with one.

#include <cuda.h>

CUresult cuInit(unsigned /*flags*/) { return CUDA_SUCCESS; }

CUresult cuDriverGetVersion(int* version) {
  *version = 11'080;
  return CUDA_SUCCESS;
}

CUresult cuCtxSetCurrent(CUcontext /*context*/) { return CUDA_ERROR_NOT_INITIALIZED; }
CUresult cuMemFreeAsync(CUdeviceptr /*memory*/, CUstream /*stream*/) { return CUDA_ERROR_NOT_INITIALIZED; }
CUresult cuModuleUnload(CUmodule /*module*/) { return CUDA_ERROR_NOT_INITIALIZED; }
CUresult cuDevicePrimaryCtxRelease(CUdevice /*device*/) { return CUDA_ERROR_NOT_INITIALIZED; }
