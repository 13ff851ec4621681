#pragma once

#include <array>
#include <atomic>
#include <deque>
#include <vector>

#include "app/engine/cpu/mark_store.hpp"

namespace gridscope::cpu {

/// A paged array is a global or constant array that all workers share. Each page gets its contents when it is first
/// touched, so a run of one block costs the same whatever the array's size.
class PagedArray {
 public:
  /// A sparse array is charged to the budget page by page.
  PagedArray(const Array& array, Density density, MemoryBudget& budget);

  /// Returns the memory at `offset`. An aligned access never crosses a page.
  std::byte* at(Count offset) {
    if (pages_[offset >> page_shift].load(std::memory_order_acquire) != Page::ready) prepare(offset >> page_shift);
    return bytes_.data() + offset;
  }

  /// Returns the start of the array, after giving contents to each page that these lanes go to.
  std::byte* ready_for(const Spread& spread, Count shift) {
    if (empty_pages_.load(std::memory_order_acquire) == 0) return bytes_.data();
    at(static_cast<Count>(spread.lowest + shift));
    at(static_cast<Count>(spread.highest + shift));
    if (spread.highest - spread.lowest > std::uint64_t{1} << page_shift) {
      for (const std::uint64_t offset : spread.offsets) at(static_cast<Count>(offset + shift));
    }
    return bytes_.data();
  }

  void note_write() {
    if (!written_.load(std::memory_order_relaxed)) written_ = true;
  }
  /// Gives up the memory. Returns it if any of it was written, and otherwise null.
  std::shared_ptr<const Contents> hand_over();

 private:
  enum class Page : std::uint8_t { empty, filling, ready };
  static constexpr int page_shift = 14;

  void prepare(Count page);

  const Array& array_;
  Density density_;
  MemoryBudget& budget_;
  ZeroedArray<std::byte> bytes_;
  std::vector<std::atomic<Page>> pages_;
  std::atomic<Count> empty_pages_;
  std::atomic<bool> written_ = false;
};

/// A run without marks touches its arrays here and there, unless it is for their contents.
enum class Marks : std::uint8_t { none, only_contents, kept };

/// All workers share this memory. Both lists have an entry for each of the launch's arrays.
struct LaunchMemory {
  LaunchMemory(const Code& code, const Launch& launch, Marks marks_kept, MemoryBudget& budget);

  std::deque<PagedArray> paged;
  /// A run that keeps no summary has no marks.
  std::deque<MarkStore> marks;
};

/// A view is one array as a worker reaches it.
struct ArrayView {
  record::Space space = record::Space::none;
  Count bytes = 0;
  PagedArray* paged = nullptr;
  /// `own` is shared or local memory. For local memory, the stride is the distance from one thread's to the next.
  std::byte* own = nullptr;
  Count thread_stride = 0;
  MarkStore* marks = nullptr;
};

/// A running block sees the launch's arrays, and shared and local memory of its own.
class WorkerMemory {
 public:
  WorkerMemory(const Launch& launch, LaunchMemory& common);

  const ArrayView& operator[](record::Region region) const { return views_[region]; }
  /// Returns the byte that a thread of the block sees at an address, or -1 outside all arrays. It leaves no record.
  int peek(std::uint64_t address, Count thread_in_block) const;
  /// Makes shared and local memory unset, so that no result depends on which block the worker ran before.
  void clear_for_block();

 private:
  std::array<ArrayView, record::region_count> views_;
  std::vector<ZeroedArray<std::byte>> own_;
  /// The stack is large, and seldom used to any depth. So it is not reset.
  ZeroedArray<std::byte> stack_;
};

}  // namespace gridscope::cpu
