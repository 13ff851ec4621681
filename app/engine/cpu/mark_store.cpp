#include "app/engine/cpu/mark_store.hpp"

#include <numeric>

namespace gridscope::cpu {
namespace {

using record::Mark;
using record::page_shift;
using record::page_size;

constexpr auto relaxed_order = std::memory_order_relaxed;

}  // namespace

MarkStore::MarkStore(const MarkLayout& layout, const Array& array, Count block_size, MemoryBudget& budget)
    : layout_(layout),
      block_size_(block_size),
      sparse_(array.is_sparse()),
      budget_(budget),
      groups_(ceil_div(layout.places, group_size), array.density()),
      grains_(layout.grains(), array.density()),
      uses_(layout.pages()) {}

inline bool MarkStore::merge_into(Mark& word, Mark claim, Count block_start) const {
  const std::atomic_ref shared(word);
  for (Mark seen = shared.load(relaxed_order);;) {
    const Mark wanted = record::merged(seen, claim, block_start, block_size_);
    if (wanted == seen || shared.compare_exchange_weak(seen, wanted, relaxed_order)) return seen == 0;
  }
}

inline void MarkStore::note_use(Count page, std::uint8_t use) {
  if ((uses_[page].load(relaxed_order) & use) != 0 || (uses_[page].fetch_or(use) & use) != 0) return;
  if (use == has_grains) budget_.take(page_size * layout_.grains_per_element * Count{sizeof(Mark)});
  if (use == has_groups && sparse_) budget_.take(page_size / group_size * Count{sizeof(Mark)});
}

inline void MarkStore::mark_grain(Count grain, Mark claim, Count block_start) {
  if (!merge_into(grains_[grain], claim, block_start)) return;
  note_use((layout_.grains_per_element > 1 ? grain / layout_.grains_per_element : grain) >> page_shift, has_grains);
}

void MarkStore::mark(Count offset, Count bytes, Mark claim, Count block_start) {
  const Count last = std::min((offset + bytes - 1) >> layout_.grain_shift, grains_.size() - 1);
  for (Count grain = offset >> layout_.grain_shift; grain <= last; ++grain) mark_grain(grain, claim, block_start);
}

void MarkStore::mark(const Spread& spread, LaneMask active, Count bytes, Mark claim, Count block_start) {
  const int shift = layout_.grain_shift;
  for (int lane = 0; bytes == layout_.group_bytes() && lane < record::warp_size; lane += group_size) {
    const LaneMask group = first_lanes(group_size) << lane;
    const auto element = static_cast<Count>(spread.offsets[lane] >> shift);
    if (((spread.following | lane_bit(lane)) & group) != group || element % group_size != 0) continue;
    active &= ~group;
    if (merge_into(groups_[element / group_size], record::with_later_owner(claim, lane), block_start))
      note_use(element >> page_shift, has_groups);
  }
  // After two lanes of a warp have touched a place, a third adds nothing to its mark.
  for_each_lane(active & ~(spread.repeating & spread.repeating << 1), [&](int lane) {
    const auto offset = static_cast<Count>(spread.offsets[lane]);
    const Mark own = record::with_later_owner(claim, lane);
    bytes >> shift > 1 ? mark(offset, bytes, own, block_start) : mark_grain(offset >> shift, own, block_start);
  });
}

void MarkStore::describe(Count page, PackedMarks::PageWriter& writer) const {
  const Range places{page << page_shift, std::min((page + 1) << page_shift, layout_.places)};
  (uses_[page] & has_grains) != 0 ? describe_grains(places, writer) : describe_groups(places, writer);
  budget_.take(writer.bytes());
}

void MarkStore::describe_groups(const Range& places, PackedMarks::PageWriter& writer) const {
  const Count end = ceil_div(places.end, group_size);
  for (Count first = places.begin / group_size, next = first; first < end; first = next) {
    const Mark mark = groups_[first];
    const Count rise = mark == 0 ? 0 : group_size;
    while (next < end && groups_[next] == record::with_later_owner(mark, (next - first) * rise)) ++next;
    writer.add(mark, (next - first) * group_size, PackedMarks::Owners::rising);
  }
}

void MarkStore::describe_grains(const Range& places, PackedMarks::PageWriter& writer) const {
  const Count per_element = layout_.grains_per_element;
  const bool with_groups = (uses_[places.begin >> page_shift] & has_groups) != 0;
  for (Count first = places.begin; first < places.end; first += group_size) {
    const Mark group = with_groups ? groups_[first / group_size] : 0;
    const Count count = std::min<Count>(group_size, places.end - first);
    const auto grains = grains_.span().subspan(first * per_element, count * per_element);
    if (std::reduce(grains.begin(), grains.end(), Mark{0}, std::bit_or()) == 0) {
      writer.add(group, count, PackedMarks::Owners::rising);
      continue;
    }
    for (Count i = 0; i < count; ++i) {
      const auto own = grains.subspan(i * per_element, per_element);
      const Mark mark = std::accumulate(own.begin(), own.end(), Mark{0}, record::of_parts);
      writer.add(group == 0 ? mark : record::joined(mark, record::with_later_owner(group, i), block_size_));
    }
  }
}

PackedMarks MarkStore::pack(const std::stop_token& stop) {
  std::vector<Count> used;
  for (Count page = 0; page < std::ssize(uses_); ++page) {
    if (uses_[page] != 0) used.push_back(page);
  }
  PackedMarks packed(layout_.places);
  packed.describe(used, [&](Count i, PackedMarks::PageWriter& writer) { describe(used[i], writer); }, stop);
  packed.finish();
  groups_ = {};
  grains_ = {};
  return packed;
}

PackedMarks pack_flags(std::span<const std::uint8_t> flags, MemoryBudget& budget, const std::stop_token& stop) {
  std::vector<Count> pages(ceil_div(std::ssize(flags), page_size));
  std::iota(pages.begin(), pages.end(), 0);
  PackedMarks packed(std::ssize(flags));
  const auto describe = [&](Count page, PackedMarks::PageWriter& writer) {
    writer.add_flags(flags.subspan(page * page_size, std::min(page_size, std::ssize(flags) - page * page_size)));
    budget.take(writer.bytes());
  };
  packed.describe(pages, describe, stop);
  packed.finish();
  return packed;
}

}  // namespace gridscope::cpu
