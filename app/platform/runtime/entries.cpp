// These calls cannot be passed on word for word. The others are written for each build: see app/host/build/build.cpp.

#include <driver_types.h>
#include <vector_types.h>

#include "app/platform/runtime/runtime.hpp"

namespace gridscope::runtime {
namespace {

/// A configuration is what stands between `<<<` and `>>>`, and where. A kernel's arguments may themselves launch
/// kernels.
struct Configuration {
  std::array<unsigned, 6> sizes;
  std::size_t shared_bytes;
  void* stream;
  decltype(Call::frames) frames;
};

thread_local std::array<Configuration, 8> configurations;
thread_local std::size_t pushed = 0;
/// This is set from when nvcc's code takes a configuration until it launches with it.
thread_local bool popped = false;

Configuration& top() { return configurations[pushed % configurations.size()]; }

Call launch_call(const char* name, const void* kernel, dim3 grid, dim3 block, void** arguments,
                 std::size_t shared_bytes, void* stream) {
  return call_here(name, {word_of(kernel), grid.x, grid.y, grid.z, block.x, block.y, block.z,
                          reinterpret_cast<Word>(arguments), shared_bytes, word_of(stream)});
}

}  // namespace

extern "C" {

Word gridscope_forward(const char* name, const Words& words) { return send_call(call_here(name, words)); }

unsigned __cudaPushCallConfiguration(dim3 grid, dim3 block, std::size_t shared_bytes, void* stream) {
  top() = {{grid.x, grid.y, grid.z, block.x, block.y, block.z}, shared_bytes, stream, call_here("", {}).frames};
  ++pushed;
  return 0;
}

Word __cudaPopCallConfiguration(dim3* grid, dim3* block, std::size_t* shared_bytes, void** stream) {
  if (pushed == 0) return cudaErrorMissingConfiguration;
  --pushed;
  popped = true;
  const auto& sizes = top().sizes;
  *grid = {sizes[0], sizes[1], sizes[2]};
  *block = {sizes[3], sizes[4], sizes[5]};
  *shared_bytes = top().shared_bytes;
  *stream = top().stream;
  return cudaSuccess;
}

Word __cudaGetKernel(const void** kernel, const void* function) {
  *kernel = function;
  return cudaSuccess;
}

Word __cudaLaunchKernel(const void* kernel, dim3 grid, dim3 block, void** arguments, std::size_t shared_bytes,
                        void* stream) {
  popped = false;
  Call call = launch_call("launch", kernel, grid, block, arguments, shared_bytes, stream);
  call.frames = top().frames;
  return send_call(call);
}

Word cudaLaunchKernel(const void* kernel, dim3 grid, dim3 block, void** arguments, std::size_t shared_bytes,
                      void* stream) {
  // CUDA 12 turns `<<<>>>` into this call.
  if (popped) return __cudaLaunchKernel(kernel, grid, block, arguments, shared_bytes, stream);
  return send_call(launch_call("cudaLaunchKernel", kernel, grid, block, arguments, shared_bytes, stream));
}

Word cudaLaunchCooperativeKernel(const void* kernel, dim3 grid, dim3 block, void** arguments, std::size_t shared_bytes,
                                 void* stream) {
  return send_call(launch_call("cudaLaunchCooperativeKernel", kernel, grid, block, arguments, shared_bytes, stream));
}

Word cudaMalloc3D(cudaPitchedPtr* result, cudaExtent extent) {
  return gridscope_forward("cudaMalloc3D", {word_of(result), word_of(&extent)});
}

Word cudaMemset3D(cudaPitchedPtr place, int value, cudaExtent extent) {
  return gridscope_forward("cudaMemset3D", {word_of(&place), static_cast<Word>(value), word_of(&extent)});
}

void __cudaRegisterFatBinaryEnd(void** /*module*/) {}
void __cudaUnregisterFatBinary(void** /*module*/) {}
char __cudaInitModule(void** /*module*/) { return 1; }

}  // extern "C"

}  // namespace gridscope::runtime
