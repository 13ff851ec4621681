#pragma once

// These functions work on all lanes at once, with the widest vector instructions that this processor has.

#include "app/engine/cpu/instructions/compute.hpp"
#include "kernels/record/fill.hpp"

namespace gridscope::cpu {

/// A spread says where the lanes of an access go. An inactive lane counts as going where the first active one does.
struct Spread {
  Lanes offsets;
  std::uint64_t lowest;
  std::uint64_t highest;
  bool aligned;
  /// A following lane goes to the place after that of the lane before. A repeating lane goes to the same place.
  LaneMask following;
  LaneMask repeating;
};

struct Vectors {
  /// Returns null for all but the commonest instructions. The function that it returns computes every lane, whatever
  /// the width.
  Compute (*compute_for)(const Instruction&);
  LaneMask (*holds)(const Lanes& predicate);
  /// Returns the lanes whose value, widened, is not below `bound` as an unsigned number.
  LaneMask (*reaches)(const Lanes& values, NumberType type, std::uint64_t bound);
  void (*blend)(Lanes& into, const Lanes& from, LaneMask lanes);
  /// Fills in the spread of accesses of `bytes` bytes. A lane's offset is its address plus `shift`.
  void (*survey)(const Lanes& addresses, std::uint64_t shift, LaneMask active, int bytes, Count alignment,
                 Spread& spread);
  /// A load or a store moves 32 neighbouring words of 32 bits.
  void (*load)(Lanes& into, const std::uint32_t* from, bool is_signed);
  void (*store)(std::uint32_t* into, const Lanes& from);
  /// Gives the bytes [begin, end) of an array of zeros their initial contents.
  void (*fill)(std::byte* array, Count begin, Count end, const record::Fill& fill);
};

const Vectors& vectors();

}  // namespace gridscope::cpu
