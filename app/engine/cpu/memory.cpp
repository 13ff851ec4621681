#include "app/engine/cpu/memory.hpp"

#include <cstring>
#include <thread>

#include "app/engine/summary_layout.hpp"
#include "app/trace/limits.hpp"

namespace gridscope::cpu {
namespace {

template <class Number>
void fill_range(std::byte* data, Count begin, Count end, const record::Fill fill) {
  for (Count index = begin / Count{sizeof(Number)}; index < end / Count{sizeof(Number)}; ++index) {
    const auto number = static_cast<Number>(record::fill_bits(fill, index));
    std::memcpy(data + index * sizeof(Number), &number, sizeof(Number));
  }
}

}  // namespace

PagedArray::PagedArray(const Array& array)
    : array_(array), bytes_(array.bytes()), pages_((array.bytes() >> page_shift) + 1) {}

void PagedArray::prepare(Count page) {
  if (array_.is_sparse()) require_within_limits(array_, ++pages_used_ << page_shift);
  Page expected = Page::empty;
  if (!pages_[page].compare_exchange_strong(expected, Page::filling)) {
    while (pages_[page] != Page::ready) std::this_thread::yield();
    return;
  }
  const Count begin = page << page_shift;
  const Count end = std::min((page + 1) << page_shift, bytes_.size());
  if (!array_.initial.empty()) {
    std::memcpy(bytes_.data() + begin, array_.initial.data() + begin, end - begin);
  } else if (array_.fill.pattern != record::Pattern::zero) {
    const std::uint32_t width = array_.fill.bytes;
    const auto fill = width == 1   ? fill_range<std::uint8_t>
                      : width == 2 ? fill_range<std::uint16_t>
                      : width == 4 ? fill_range<std::uint32_t>
                                   : fill_range<std::uint64_t>;
    fill(bytes_.data(), begin, end, array_.fill);
  }
  pages_[page] = Page::ready;
}

void PagedArray::hand_over(ArrayRecord& record) {
  if (written_) record.contents = std::move(bytes_);
  if (!array_.is_sparse()) return;
  const Count size = array_.element.bytes;
  for (Count page = 0; page < std::ssize(pages_); ++page) {
    if (pages_[page] == Page::ready)
      record.note_touched(
          {(page << page_shift) / size, std::min(ceil_div((page + 1) << page_shift, size), array_.elements())});
  }
  record.note_touched({array_.elements(), std::numeric_limits<Count>::max()});
}

WorkerMemory::WorkerMemory(const Code& code, const Launch& launch, std::deque<PagedArray>& paged, Summary& summary) {
  for (std::size_t i = 0; i < launch.arrays.size(); ++i) {
    const Array& array = launch.arrays[i];
    ArrayView& view = views_[array.region];
    view = {.space = array.space, .bytes = array.bytes(), .grain_shift = grain_shift(code, array)};
    if (i < summary.arrays.size()) view.marks = summary.arrays[i].marks.span();
    if (array.space == record::Space::shared) {
      view.own = own_.emplace_back(view.bytes).data();
    } else if (array.space == record::Space::local) {
      constexpr Count widest_access = 8;
      view.thread_stride = ceil_div(view.bytes, widest_access) * widest_access;
      view.own = own_.emplace_back(view.thread_stride * launch.block_size()).data();
    } else {
      view.paged = &paged[i];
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
  for (ZeroedArray<std::byte>& memory : own_) std::ranges::fill(memory.span(), std::byte{0});
}

}  // namespace gridscope::cpu
