#include "app/engine/cpu/memory.hpp"

#include <cstring>
#include <thread>

namespace gridscope::cpu {

PagedArray::PagedArray(const Array& array, Density density, MemoryBudget& budget)
    : array_(array),
      density_(density),
      budget_(budget),
      bytes_(array.bytes(), density),
      pages_((array.bytes() >> page_shift) + 1),
      empty_pages_(ceil_div(array.bytes(), Count{1} << page_shift)) {}

void PagedArray::prepare(Count page) {
  if (density_ == Density::sparse) budget_.take(Count{1} << page_shift);
  Page expected = Page::empty;
  if (!pages_[page].compare_exchange_strong(expected, Page::filling)) {
    while (pages_[page] != Page::ready) std::this_thread::yield();
    return;
  }
  const Count begin = page << page_shift;
  const Count end = std::min((page + 1) << page_shift, bytes_.size());
  if (!array_.initial.empty()) {
    array_.initial.read(begin, bytes_.span().subspan(begin, end - begin));
  } else {
    vectors().fill(bytes_.data(), begin, end, array_.fill);
  }
  pages_[page] = Page::ready;
  if (begin < end) --empty_pages_;
}

std::shared_ptr<const Contents> PagedArray::hand_over() {
  // An element that is written in part must be whole, though the rest of it lies in a page that nothing touched.
  const Count element = array_.element.bytes;
  std::vector<Range> straddling;
  for (Count page = 0; written_ && (Count{1} << page_shift) % element != 0 && page < std::ssize(pages_); ++page) {
    if (pages_[page] != Page::ready) continue;
    straddling.push_back(
        {(page << page_shift) / element * element, ceil_div((page + 1) << page_shift, element) * element});
  }
  for (const Range& bytes : straddling) {
    for (Count page = bytes.begin >> page_shift; page << page_shift < std::min(bytes.end, bytes_.size()); ++page)
      at(page << page_shift);
  }
  ZeroedArray<std::byte> bytes = std::move(bytes_);
  return written_ ? std::make_shared<HostContents>(std::move(bytes)) : nullptr;
}

LaunchMemory::LaunchMemory(const Code& code, const Launch& launch, Marks marks_kept, MemoryBudget& budget) {
  for (const Array& array : launch.arrays) {
    paged.emplace_back(array, marks_kept == Marks::none ? Density::sparse : array.density(), budget);
    if (marks_kept == Marks::kept)
      marks.emplace_back(mark_layout(code, launch, array), array, launch.block_size(), budget);
  }
}

WorkerMemory::WorkerMemory(const Launch& launch, LaunchMemory& common) {
  for (std::size_t i = 0; i < launch.arrays.size(); ++i) {
    const Array& array = launch.arrays[i];
    ArrayView& view = views_[array.region];
    view = {.space = array.space, .bytes = array.bytes()};
    if (array.space == record::Space::global && !common.marks.empty()) view.marks = &common.marks[i];
    if (array.space == record::Space::shared) {
      view.own = own_.emplace_back(view.bytes).data();
    } else if (array.space == record::Space::local) {
      constexpr Count widest_access = 8;
      view.thread_stride = ceil_div(view.bytes, widest_access) * widest_access;
      ZeroedArray<std::byte>& memory = array.region == record::stack_region ? stack_ : own_.emplace_back();
      memory = ZeroedArray<std::byte>(view.thread_stride * launch.block_size(), Density::sparse);
      view.own = memory.data();
    } else {
      view.paged = &common.paged[i];
    }
  }
}

int WorkerMemory::peek(std::uint64_t address, Count thread_in_block) const {
  const ArrayView& view = views_[record::region_of(address)];
  const Count offset = record::offset_of(address);
  if (offset < 0 || offset >= view.bytes) return -1;
  std::byte& byte =
      view.paged != nullptr ? *view.paged->at(offset) : view.own[thread_in_block * view.thread_stride + offset];
  return std::to_integer<int>(std::atomic_ref(byte).load(std::memory_order_relaxed));
}

void WorkerMemory::clear_for_block() {
  for (ZeroedArray<std::byte>& memory : own_) std::ranges::fill(memory.span(), std::byte{record::unset_byte});
}

}  // namespace gridscope::cpu
