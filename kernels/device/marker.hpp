#pragma once

// The recorder marks an access with these functions. Only nvcc compiles them.

#include "kernels/device/device_words.hpp"
#include "kernels/record/recording.hpp"

namespace gridscope::record {

__device__ inline std::uint32_t block_size() { return blockDim.x * blockDim.y * blockDim.z; }
__device__ inline std::uint32_t in_block() {
  return (threadIdx.z * blockDim.y + threadIdx.y) * blockDim.x + threadIdx.x;
}
__device__ inline std::uint32_t own_lane() {
  std::uint32_t lane = 0;
  asm("mov.u32 %0, %%laneid;" : "=r"(lane));
  return lane;
}

/// Returns null if the pool has run out, which makes the host start again with a larger one.
__device__ inline Mark* page_of_grains(Recording& recording, const DeviceMarks& marks, std::int64_t page) {
  Slot* const entry = at<Slot>(marks.slots) + page;
  Slot slot = *entry;
  while (slot < first_slot) {
    if (slot == no_slot && atomicCAS(entry, no_slot, slot_coming) == no_slot)
      atomicExch(entry, first_slot + atomicAdd(&recording.demand.pool_pages, 1U));
    slot = *static_cast<volatile Slot*>(entry);
  }
  return slot - first_slot < recording.pool_pages ? at<Mark>(recording.pool) + (slot - first_slot) * page_size
                                                  : nullptr;
}

/// What lies past the last place is left out.
__device__ __noinline__ inline void mark_grains(Recording& recording, const DeviceMarks& marks, std::int64_t offset,
                                                std::uint32_t bytes, Mark mine) {
  const std::int64_t last = (offset + bytes - 1) >> marks.grain_shift;
  for (std::int64_t grain = offset >> marks.grain_shift; grain <= last && grain < marks.grains; ++grain) {
    Mark* const page = page_of_grains(recording, marks, grain >> page_shift);
    if (page == nullptr) return;
    Mark* const word = page + (grain & (page_size - 1));
    // A stale value is safe: marks only grow, so a claim that adds nothing to it adds nothing to the newest either.
    for (Mark seen = *word;;) {
      const Mark wanted = merged(seen, mine, owner_of(mine) - in_block(), block_size());
      if (wanted == seen) break;
      const Mark found = atomicCAS(reinterpret_cast<Word*>(word), seen, wanted);
      if (found == seen) break;
      seen = found;
    }
  }
}

/// Returns whether the whole warp is here, to touch 32 neighbouring places on a boundary of as many, in the same way.
__device__ __forceinline__ bool comes_as_group(Word address, std::uint32_t bytes, Access access) {
  const Word first = address - own_lane() * bytes;
  // Lanes from different lines of the kernel may be here together.
  const Word request = first | Word{bytes} << 56 | static_cast<Word>(access) << access_shift;
  int agree = 0;
  return (__match_all_sync(__activemask(), request, &agree) == all_lanes) & ((first & (warp_size * bytes - 1)) == 0);
}

/// Each of the first four lanes sends one field.
__device__ __forceinline__ void mark_group(DeviceAddress groups, Word offset, std::uint32_t bytes, Access access,
                                           Word thread) {
  static_assert(sizeof(GroupMarks) == warp_size);
  const std::uint32_t lane = own_lane();
  const Word element = offset >> (bytes > 2 ? bytes / 8 + 2 : bytes / 2);
  if (lane < (access == Access::write ? 2 : 4) && lane >= (access == Access::read ? 2 : 0))
    send_max(at<std::uint64_t>(groups + element - lane)[lane], group_field(lane, access, thread - lane));
}

}  // namespace gridscope::record
