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
  /// Marks the accesses of a warp, which all lie inside the array once `shift` is added. `claim` is that of lane 0.
  void mark(const Spread& spread, Count shift, Count bytes, record::Mark claim, Count block_start);
  /// Any access is plain but an atomic that holds for the whole grid.
  void note_plain_access() {
    if (!has_plain_access_.load(std::memory_order_relaxed)) has_plain_access_ = true;
  }

  /// Returns the packed marks, and frees the store's own memory.
  PackedMarks pack(const std::stop_token& stop);
  /// Returns false if the threads that share a written element keep to different grains of it, or use only atomics. The
  /// marks must have been packed.
  bool may_race() const { return has_plain_access_ && (layout_.grains_per_element == 1 || has_contested_grain_); }

 private:
  class Lock;

  static constexpr int group_size = 8;
  static constexpr std::uint8_t has_groups = 1;
  static constexpr std::uint8_t has_grains = 2;

  void mark_group(Count group, record::Mark claim, Count block_start);
  void mark_grain(Count grain, record::Mark claim, Count block_start, Lock& lock);
  void mark_bytes(Count offset, Count bytes, record::Mark claim, Count block_start, Lock& lock);
  /// Neighbouring threads touch these elements, each of which is one grain.
  void mark_in_order(Range elements, record::Mark claim, Count block_start, Lock& lock);
  /// `page` counts in pages of elements.
  void note_use(Count page, std::uint8_t use);
  void describe_groups(const Range& places, PackedMarks::PageWriter& writer) const;
  void describe_whole_elements(const Range& places, PackedMarks::PageWriter& writer);
  void describe_split_elements(const Range& places, PackedMarks::PageWriter& writer);
  void describe(Count page, PackedMarks::PageWriter& writer);

  MarkLayout layout_;
  Count block_size_;
  bool sparse_;
  MemoryBudget& budget_;
  /// Each entry is the mark of the group's first element. The owners of the others follow its owner.
  ZeroedArray<record::Mark> groups_;
  ZeroedArray<record::Mark> grains_;
  std::vector<std::atomic<std::uint8_t>> uses_;
  const Vectors& vectors_ = vectors();
  std::atomic<bool> has_plain_access_ = false;
  std::atomic<bool> has_contested_grain_ = false;
};

/// Packs a byte of flags for each place.
PackedMarks pack_flags(std::span<const std::uint8_t> flags, MemoryBudget& budget, const std::stop_token& stop);

}  // namespace gridscope::cpu
