// There is one device. It has the multiprocessors of the card, and the limits that gridscope holds a launch to.

#include <cuda_runtime_api.h>

#include "app/analysis/hardware/occupancy.hpp"
#include "app/host/calls/calls.hpp"

namespace gridscope {
namespace {

constexpr int most_pitch = std::numeric_limits<int>::max();

/// Attributes that change no result, such as a clock rate, are those of a Tesla T4. Attributes that are not listed are
/// 0, which says that the device lacks the feature.
std::map<int, Count> attributes_of(const Card& card) {
  const Occupancy smallest_blocks = occupancy_of(card, {.registers = 1}, 1, 0);
  return {
      {cudaDevAttrMaxThreadsPerBlock, max_block_size},
      {cudaDevAttrMaxBlockDimX, max_block.x},
      {cudaDevAttrMaxBlockDimY, max_block.y},
      {cudaDevAttrMaxBlockDimZ, max_block.z},
      {cudaDevAttrMaxGridDimX, max_grid.x},
      {cudaDevAttrMaxGridDimY, max_grid.y},
      {cudaDevAttrMaxGridDimZ, max_grid.z},
      {cudaDevAttrMaxSharedMemoryPerBlock, max_shared_bytes},
      {cudaDevAttrMaxSharedMemoryPerBlockOptin, std::min<Count>(card.shared_bytes, max_opt_in_shared_bytes)},
      {cudaDevAttrCooperativeLaunch, 1},
      {cudaDevAttrTotalConstantMemory, max_constant_bytes},
      {cudaDevAttrWarpSize, record::warp_size},
      {cudaDevAttrMaxPitch, most_pitch},
      {cudaDevAttrMaxRegistersPerBlock, card.registers},
      {cudaDevAttrMaxRegistersPerMultiprocessor, card.registers},
      {cudaDevAttrMultiProcessorCount, card.sms},
      {cudaDevAttrMaxThreadsPerMultiProcessor, card.threads},
      {cudaDevAttrMaxSharedMemoryPerMultiprocessor, card.shared_bytes},
      {cudaDevAttrMaxBlocksPerMultiprocessor, smallest_blocks.blocks},
      {cudaDevAttrComputeCapabilityMajor, card.capability / 10},
      {cudaDevAttrComputeCapabilityMinor, card.capability % 10},
      {cudaDevAttrClockRate, 1'590'000},
      {cudaDevAttrMemoryClockRate, 5'001'000},
      {cudaDevAttrGlobalMemoryBusWidth, 256},
      {cudaDevAttrL2CacheSize, 4 << 20},
      {cudaDevAttrTextureAlignment, 512},
      {cudaDevAttrAsyncEngineCount, 3},
      {cudaDevAttrGpuOverlap, 1},
      {cudaDevAttrConcurrentKernels, 1},
      {cudaDevAttrCanMapHostMemory, 1},
      {cudaDevAttrHostRegisterSupported, 1},
      {cudaDevAttrCanUseHostPointerForRegisteredMem, 1},
      {cudaDevAttrUnifiedAddressing, 1},
      {cudaDevAttrManagedMemory, 1},
      {cudaDevAttrConcurrentManagedAccess, 1},
      {cudaDevAttrStreamPrioritiesSupported, 1},
      {cudaDevAttrMemoryPoolsSupported, 1},
      {cudaDevAttrTexturePitchAlignment, 32},
      {cudaDevAttrGlobalL1CacheSupported, 1},
      {cudaDevAttrLocalL1CacheSupported, 1},
      {cudaDevAttrComputePreemptionSupported, 1},
      {cudaDevAttrSingleToDoublePrecisionPerfRatio, 32},
  };
}

/// This and the other questions about the device are answered whatever errors there have been.
cudaError_t require_device(Context& /*context*/, int device) {
  if (device != 0) throw Failure{cudaErrorInvalidDevice};
  return cudaSuccess;
}

cudaError_t describe_device(Context& context, Address result, int device) {
  require_device(context, device);
  std::map<int, Count> attributes = attributes_of(context.card);
  cudaDeviceProp properties{.totalGlobalMem = device_memory_bytes};
  fmt::format_to_n(properties.name, sizeof properties.name - 1, "gridscope ({})", context.card.name);
  const auto set = [&]<class Field>(Field& field, int attribute) { field = static_cast<Field>(attributes[attribute]); };
  for (int axis = 0; axis < axes; ++axis) {
    set(properties.maxThreadsDim[axis], cudaDevAttrMaxBlockDimX + axis);
    set(properties.maxGridSize[axis], cudaDevAttrMaxGridDimX + axis);
  }
  set(properties.maxThreadsPerBlock, cudaDevAttrMaxThreadsPerBlock);
  set(properties.sharedMemPerBlock, cudaDevAttrMaxSharedMemoryPerBlock);
  set(properties.sharedMemPerBlockOptin, cudaDevAttrMaxSharedMemoryPerBlockOptin);
  set(properties.totalConstMem, cudaDevAttrTotalConstantMemory);
  set(properties.memoryPoolsSupported, cudaDevAttrMemoryPoolsSupported);
  set(properties.cooperativeLaunch, cudaDevAttrCooperativeLaunch);
  set(properties.warpSize, cudaDevAttrWarpSize);
  set(properties.memPitch, cudaDevAttrMaxPitch);
  set(properties.regsPerBlock, cudaDevAttrMaxRegistersPerBlock);
  set(properties.regsPerMultiprocessor, cudaDevAttrMaxRegistersPerMultiprocessor);
  set(properties.multiProcessorCount, cudaDevAttrMultiProcessorCount);
  set(properties.maxThreadsPerMultiProcessor, cudaDevAttrMaxThreadsPerMultiProcessor);
  set(properties.sharedMemPerMultiprocessor, cudaDevAttrMaxSharedMemoryPerMultiprocessor);
  set(properties.maxBlocksPerMultiProcessor, cudaDevAttrMaxBlocksPerMultiprocessor);
  set(properties.major, cudaDevAttrComputeCapabilityMajor);
  set(properties.minor, cudaDevAttrComputeCapabilityMinor);
  set(properties.memoryBusWidth, cudaDevAttrGlobalMemoryBusWidth);
  set(properties.l2CacheSize, cudaDevAttrL2CacheSize);
  set(properties.textureAlignment, cudaDevAttrTextureAlignment);
  set(properties.asyncEngineCount, cudaDevAttrAsyncEngineCount);
  set(properties.concurrentKernels, cudaDevAttrConcurrentKernels);
  set(properties.canMapHostMemory, cudaDevAttrCanMapHostMemory);
  set(properties.hostRegisterSupported, cudaDevAttrHostRegisterSupported);
  set(properties.canUseHostPointerForRegisteredMem, cudaDevAttrCanUseHostPointerForRegisteredMem);
  set(properties.unifiedAddressing, cudaDevAttrUnifiedAddressing);
  set(properties.managedMemory, cudaDevAttrManagedMemory);
  set(properties.concurrentManagedAccess, cudaDevAttrConcurrentManagedAccess);
  set(properties.streamPrioritiesSupported, cudaDevAttrStreamPrioritiesSupported);
  set(properties.texturePitchAlignment, cudaDevAttrTexturePitchAlignment);
  set(properties.globalL1CacheSupported, cudaDevAttrGlobalL1CacheSupported);
  set(properties.localL1CacheSupported, cudaDevAttrLocalL1CacheSupported);
  set(properties.computePreemptionSupported, cudaDevAttrComputePreemptionSupported);
  context.put(result, properties);
  return cudaSuccess;
}

Count& limit_of(Context& context, int limit) {
  require_valid(limit >= 0 && limit <= cudaLimitPersistingL2CacheSize);
  std::map<int, Count> usual = {{cudaLimitStackSize, 1024},
                                {cudaLimitPrintfFifoSize, 1 << 20},
                                {cudaLimitMallocHeapSize, 8 << 20},
                                {cudaLimitDevRuntimePendingLaunchCount, 2048}};
  return context.limits.try_emplace(limit, usual[limit]).first->second;
}

cudaError_t reset(Context& context) {
  context.show(Step::Kind::wait, "");
  // A GPU stays lost after a kernel's fault. Here the rest of the program gets checked too.
  context.coming = context.sticky = cudaSuccess;
  context.wait();
  context.omissions.find_piles(context);
  for (Allocation* allocation : context.allocations.all()) {
    if (!allocation->is_variable && !allocation->freed && !allocation->pooled)
      context.allocations.release(*allocation, context.site());
  }
  context.modules.reset_variables();
  context.streams.clear();
  context.events.clear();
  context.limits.clear();
  context.dynamic_shared_limits.clear();
  return cudaSuccess;
}

/// Answers with a constant, whatever errors there have been.
template <int value>
cudaError_t tell(Context& context, Address result) {
  context.put(result, value);
  return cudaSuccess;
}

}  // namespace

Calls device_calls() {
  const auto hint = [](Context&) {};
  return {
      {"cudaGetDeviceCount", tell<1>},
      {"cudaGetDevice", tell<0>},
      {"cudaChooseDevice", tell<0>},
      {"cudaDriverGetVersion", tell<CUDART_VERSION>},
      {"cudaRuntimeGetVersion", tell<CUDART_VERSION>},
      {"cudaDeviceCanAccessPeer",
       [](Context& context, Address result, int device, int peer) {
         for (const int each : {device, peer}) require_device(context, each);
         return tell<0>(context, result);
       }},
      {"cudaSetDevice", require_device},
      {"cudaInitDevice", require_device},
      {"cudaGetDeviceProperties", describe_device},
      {"cudaDeviceGetAttribute",
       [](Context& context, Address result, int attribute, int device) {
         require_device(context, device);
         require_valid(attribute > 0 && attribute < cudaDevAttrMax);
         context.put(result, static_cast<int>(attributes_of(context.card)[attribute]));
         return cudaSuccess;
       }},
      {"cudaDeviceGetStreamPriorityRange",
       [](Context& context, Address least, Address greatest) {
         if (least != 0) context.put(least, 0);
         if (greatest != 0) context.put(greatest, -1);
       }},
      {"cudaDeviceReset", reset},
      {"cudaSetDeviceFlags", [](Context&, unsigned flags) { require_valid((flags & ~unsigned{cudaDeviceMask}) == 0); }},
      {"cudaDeviceSetLimit", [](Context& context, int limit, Count value) { limit_of(context, limit) = value; }},
      {"cudaDeviceGetLimit",
       [](Context& context, Address result, int limit) { context.put(result, limit_of(context, limit)); }},
      {"cudaDeviceGetCacheConfig", tell<cudaFuncCachePreferNone>},
      {"cudaDeviceGetSharedMemConfig", tell<cudaSharedMemBankSizeFourByte>},
      {"cudaDeviceSetCacheConfig", hint},
      {"cudaDeviceSetSharedMemConfig", hint},
  };
}

}  // namespace gridscope
