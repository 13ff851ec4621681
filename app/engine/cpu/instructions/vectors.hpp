#pragma once

// These functions work on all lanes at once, with the widest vector instructions that this processor has.

#include "app/engine/cpu/instructions/compute.hpp"
#include "kernels/record/fill.hpp"

namespace gridscope::cpu {

/// C++ has no atomic vectors. So where a kernel's blocks race, moves of vectors do too, though each aligned word moves
/// whole.
#ifdef __SANITIZE_THREAD__
inline constexpr bool moves_vectors = false;
#else
inline constexpr bool moves_vectors = true;
#endif

/// A spread says where the lanes of an access go. An inactive lane counts as going where the first active one does.
struct Spread {
  Lanes offsets;
  std::uint64_t lowest;
  std::uint64_t highest;
  bool aligned;
  LaneMask lanes;
  /// A following lane goes to the place after that of the lane before. A repeating lane goes to the same place.
  LaneMask following;
  LaneMask repeating;
};

/// This computes every lane.
using VectorCompute = void (*)(Lanes& result, const Lanes& a, const Lanes& b, const Lanes& c);

struct Vectors {
  /// Returns null for all but the commonest instructions.
  VectorCompute (*compute_for)(const Instruction&);
  LaneMask (*holds)(const Lanes& predicate);
  /// Returns the lanes whose value, widened, is not below `bound` as an unsigned number.
  LaneMask (*reaches)(const Lanes& values, NumberType type, std::uint64_t bound);
  void (*blend)(Lanes& into, const Lanes& from, LaneMask lanes);
  /// Fills in the spread of accesses of `bytes` bytes. A lane's offset is its address plus `shift`.
  void (*survey)(const Lanes& addresses, std::uint64_t shift, LaneMask active, int bytes, Count alignment,
                 Spread& spread);
  /// Returns whether each of the spread's lanes has an address that, plus `shift`, is its offset there.
  bool (*matches)(const Lanes& addresses, std::uint64_t shift, const Spread& spread);
  /// These move the words of the spread's lanes, whose offsets count from `memory`. Entry n is for words of 2^n bytes.
  std::array<void (*)(Lanes& into, const std::byte* memory, const Spread& spread, bool is_signed), 4> load;
  std::array<void (*)(std::byte* memory, const Spread& spread, const Lanes& from), 4> store;
  /// Neighbouring threads of the block that starts at `block_start` claim neighbouring marks, the first with `claim`.
  /// The first function says whether that changes any, and the second changes them.
  bool (*changes_marks)(std::span<const record::Mark> marks, record::Mark claim, Count block_start, Count block_size);
  void (*merge_marks)(std::span<record::Mark> marks, record::Mark claim, Count block_start, Count block_size);
  /// Gives the bytes [begin, end) of an array of zeros their initial contents.
  void (*fill)(std::byte* array, Count begin, Count end, const record::Fill& fill);
};

/// Returns what `GRIDSCOPE_CPU` asks for in place of the processor's best: `avx2`, `sse2`, `plain` or nothing.
std::string_view chosen_instructions();

const Vectors& vectors();

}  // namespace gridscope::cpu
