#include "app/analysis/hardware/occupancy.hpp"

#include <cuda_occupancy.h>

#include "app/base/limits.hpp"
#include "app/base/words.hpp"
#include "kernels/record/record.hpp"

namespace gridscope {

Card model_card(CardChoice choice) {
  constexpr Count kibibyte = 1024;
  switch (choice) {
    case CardChoice::own:
    case CardChoice::t4: break;
    case CardChoice::rtx3060: return {"GeForce RTX 3060", 86, 28, 1536, 100 * kibibyte};
    case CardChoice::a100: return {"A100", 80, 108, 2048, 164 * kibibyte};
    case CardChoice::rtx4090: return {"GeForce RTX 4090", 89, 128, 1536, 100 * kibibyte};
    case CardChoice::h100: return {"H100 SXM", 90, 132, 2048, 228 * kibibyte};
    case CardChoice::orin: return {"Jetson Orin Nano 8GB", 87, 8, 1536, 164 * kibibyte};
  }
  return {"Tesla T4", 75, 40, 1024, 64 * kibibyte};
}

std::string Occupancy::limited_by() const {
  std::vector<std::string> names;
  for (const Limit& limit : limits) {
    if (limit.blocks == blocks) names.emplace_back(limit.name);
  }
  return listed(names);
}

Occupancy occupancy_of(const Card& card, const Optimised& kernel, Count block_size, Count dynamic_shared_bytes) {
  cudaOccDeviceProp device;
  device.computeMajor = card.capability / 10;
  device.computeMinor = card.capability % 10;
  device.maxThreadsPerBlock = max_block_size;
  device.maxThreadsPerMultiprocessor = card.threads;
  device.regsPerBlock = device.regsPerMultiprocessor = card.registers;
  device.warpSize = record::warp_size;
  device.numSms = card.sms;
  // From Ampere on, the driver keeps some shared memory for each block.
  device.reservedSharedMemPerBlock = card.capability >= 80 ? 1024 : 0;
  device.sharedMemPerBlock = max_shared_bytes;
  device.sharedMemPerMultiprocessor = card.shared_bytes;
  device.sharedMemPerBlockOptin = card.shared_bytes - device.reservedSharedMemPerBlock;
  cudaOccFuncAttributes function;
  function.maxThreadsPerBlock = max_block_size;
  function.numRegs = kernel.registers;
  function.sharedSizeBytes = kernel.shared_bytes;
  function.numBlockBarriers = 1;
  const cudaOccDeviceState state;
  cudaOccResult result{};
  if (cudaOccMaxActiveBlocksPerMultiprocessor(&result, &device, &function, &state, static_cast<int>(block_size),
                                              dynamic_shared_bytes) != CUDA_OCC_SUCCESS)
    throw Error("CUDA's occupancy calculator does not know the {}.", card.name);
  const int blocks = result.activeBlocksPerMultiprocessor;
  const bool shares = kernel.shared_bytes + dynamic_shared_bytes > 0;
  return {blocks,
          blocks * static_cast<int>(ceil_div(block_size, record::warp_size)),
          card.threads / record::warp_size,
          {{{"warp slots", result.blockLimitWarps},
            {"registers", result.blockLimitRegs},
            {"shared memory", shares ? std::optional(result.blockLimitSharedMem) : std::nullopt},
            {"block slots", std::min(result.blockLimitBlocks, result.blockLimitBarriers)}}}};
}

}  // namespace gridscope
