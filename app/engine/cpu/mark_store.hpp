#pragma once

#include <atomic>
#include <vector>

#include "app/engine/cpu/instructions/vectors.hpp"
#include "app/engine/mark_layout.hpp"
#include "app/engine/memory_budget.hpp"

namespace gridscope::cpu {

/// The store holds an array's marks while the kernel runs, and all workers share it. Neighbouring lanes that touch a
/// whole aligned group of elements, in order, leave one mark for them all; any other access marks its grains, in pages
/// that take up memory only from then on. An element's mark is the two `joined`.
class MarkStore {
 public:
  MarkStore(const MarkLayout& layout, const Array& array, Count block_size, MemoryBudget& budget);

  /// Marks one access, by a thread of the block that starts at `block_start`. What lies past the last place is left
  /// out.
  void mark(Count offset, Count bytes, record::Mark claim, Count block_start);
  /// Marks the accesses of a warp, which all lie inside the array. `claim` is that of lane 0.
  void mark(const Spread& spread, LaneMask active, Count bytes, record::Mark claim, Count block_start);

  /// Returns the packed marks, and frees the store's own memory.
  PackedMarks pack(const std::stop_token& stop);

 private:
  static constexpr int group_size = 8;
  static constexpr std::uint8_t has_groups = 1;
  static constexpr std::uint8_t has_grains = 2;

  /// Returns whether the word was 0.
  bool merge_into(record::Mark& word, record::Mark claim, Count block_start) const;
  void mark_grain(Count grain, record::Mark claim, Count block_start);
  /// `page` counts in pages of elements.
  void note_use(Count page, std::uint8_t use);
  void describe_groups(const Range& places, PackedMarks::PageWriter& writer) const;
  void describe_grains(const Range& places, PackedMarks::PageWriter& writer) const;
  void describe(Count page, PackedMarks::PageWriter& writer) const;

  MarkLayout layout_;
  Count block_size_;
  bool sparse_;
  MemoryBudget& budget_;
  /// Each entry is the mark of the group's first element. The owners of the others follow its owner.
  ZeroedArray<record::Mark> groups_;
  ZeroedArray<record::Mark> grains_;
  std::vector<std::atomic<std::uint8_t>> uses_;
};

/// Packs a byte of flags for each place.
PackedMarks pack_flags(std::span<const std::uint8_t> flags, MemoryBudget& budget, const std::stop_token& stop);

}  // namespace gridscope::cpu
