#pragma once

#include <array>
#include <atomic>
#include <deque>
#include <vector>

#include "app/trace/trace.hpp"

namespace gridscope::cpu {

/// A global or constant array, shared by all workers. Each page gets its contents when it is first touched, so a run
/// of one block costs the same whatever the array's size.
class PagedArray {
 public:
  explicit PagedArray(const Array& array);

  /// The memory at `offset`. An aligned access never crosses a page.
  std::byte* at(Count offset) {
    if (pages_[offset >> page_shift].load(std::memory_order_acquire) != Page::ready) prepare(offset >> page_shift);
    return bytes_.data() + offset;
  }

  void note_write() {
    if (!written_.load(std::memory_order_relaxed)) written_ = true;
  }
  /// Gives up the contents if any were written, and for a sparse array says which parts were touched.
  void hand_over(ArrayRecord& record);

 private:
  enum class Page : std::uint8_t { empty, filling, ready };
  static constexpr int page_shift = 14;

  void prepare(Count page);

  const Array& array_;
  ZeroedArray<std::byte> bytes_;
  std::vector<std::atomic<Page>> pages_;
  std::atomic<Count> pages_used_ = 0;
  std::atomic<bool> written_ = false;
};

/// One array as a worker reaches it.
struct ArrayView {
  record::Space space = record::Space::none;
  Count bytes = 0;
  PagedArray* paged = nullptr;
  /// Shared or local memory, and for local memory the distance from one thread's to the next.
  std::byte* own = nullptr;
  Count thread_stride = 0;
  std::span<record::Mark> marks;
  int grain_shift = 0;
};

/// The memory that one worker's blocks see: the launch's arrays, and shared and local memory of its own.
class WorkerMemory {
 public:
  /// `paged` and `summary.arrays` go by the launch's arrays. The summary may be empty.
  WorkerMemory(const Code& code, const Launch& launch, std::deque<PagedArray>& paged, Summary& summary);

  const ArrayView& operator[](record::Region region) const { return views_[region]; }
  /// The byte that a thread of the block sees at an address, or -1 outside all arrays. Leaves no record.
  int peek(std::uint64_t address, Count thread_in_block) const;
  /// So that no result depends on which block the worker ran before.
  void clear_for_block();

 private:
  std::array<ArrayView, record::region_count> views_;
  std::vector<ZeroedArray<std::byte>> own_;
};

}  // namespace gridscope::cpu
