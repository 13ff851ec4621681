#include "app/engine/cpu/mark_store.hpp"

#include <numeric>
#include <thread>

namespace gridscope::cpu {
namespace {

using record::Mark;
using record::page_shift;
using record::page_size;

constexpr auto relaxed_order = std::memory_order_relaxed;

/// One lock guards this many neighbouring grains.
constexpr Count grains_per_lock = 512;

}  // namespace

/// Grains are read at any time, and changed only under their lock. All stores share one table of locks, and a worker
/// holds one at a time.
class MarkStore::Lock {
 public:
  Lock() = default;
  Lock(const Lock&) = delete;
  Lock& operator=(const Lock&) = delete;
  ~Lock() { release(); }

  void hold_for(Count grain) {
    struct alignas(64) Flag : std::atomic<bool> {};
    static std::array<Flag, 1024> flags;
    std::atomic<bool>* const wanted = &flags[static_cast<std::size_t>(grain) / grains_per_lock % flags.size()];
    if (wanted == held_) return;
    release();
    for (int tries = 0; wanted->load(relaxed_order) || wanted->exchange(true, std::memory_order_acquire); ++tries) {
      constexpr int tries_before_yield = 1000;
      if (tries > tries_before_yield) std::this_thread::yield();
    }
    held_ = wanted;
  }

 private:
  void release() {
    if (held_ != nullptr) held_->store(false, std::memory_order_release);
  }

  std::atomic<bool>* held_ = nullptr;
};

MarkStore::MarkStore(const MarkLayout& layout, const Array& array, Count block_size, MemoryBudget& budget)
    : layout_(layout),
      block_size_(block_size),
      sparse_(array.is_sparse()),
      budget_(budget),
      groups_(ceil_div(layout.places, group_size), array.density()),
      grains_(layout.grains(), array.density()),
      uses_(layout.pages()) {}

inline void MarkStore::note_use(Count page, std::uint8_t use) {
  if ((uses_[page].load(relaxed_order) & use) != 0 || (uses_[page].fetch_or(use) & use) != 0) return;
  if (use == has_grains) budget_.take(page_size * layout_.grains_per_element * Count{sizeof(Mark)});
  if (use == has_groups && sparse_) budget_.take(page_size / group_size * Count{sizeof(Mark)});
}

inline void MarkStore::mark_group(Count group, Mark claim, Count block_start) {
  const std::atomic_ref shared(groups_[group]);
  Mark seen = shared.load(relaxed_order);
  for (;;) {
    const Mark wanted = record::merged(seen, claim, block_start, block_size_);
    if (wanted == seen || shared.compare_exchange_weak(seen, wanted, relaxed_order)) break;
  }
  if (seen == 0) note_use(group * group_size >> page_shift, has_groups);
}

inline void MarkStore::mark_grain(Count grain, Mark claim, Count block_start, Lock& lock) {
  const std::atomic_ref shared(grains_[grain]);
  const Mark seen = shared.load(relaxed_order);
  if (record::merged(seen, claim, block_start, block_size_) == seen) return;
  lock.hold_for(grain);
  shared.store(record::merged(shared.load(relaxed_order), claim, block_start, block_size_), relaxed_order);
  if (seen == 0)
    note_use((layout_.grains_per_element > 1 ? grain / layout_.grains_per_element : grain) >> page_shift, has_grains);
}

inline void MarkStore::mark_bytes(Count offset, Count bytes, Mark claim, Count block_start, Lock& lock) {
  const Count last = std::min((offset + bytes - 1) >> layout_.grain_shift, grains_.size() - 1);
  for (Count grain = offset >> layout_.grain_shift; grain <= last; ++grain) mark_grain(grain, claim, block_start, lock);
}

inline void MarkStore::mark_in_order(Range elements, Mark claim, Count block_start, Lock& lock) {
  for (; (elements.begin & (group_size - 1)) == 0 && elements.begin + group_size <= elements.end;
       elements.begin += group_size, claim = record::with_later_owner(claim, group_size))
    mark_group(elements.begin / group_size, claim, block_start);
  while (elements.begin < elements.end) {
    const Count end = std::min(elements.end, (elements.begin | (grains_per_lock - 1)) + 1);
    const std::span<Mark> grains(&grains_[elements.begin], end - elements.begin);
    if (!moves_vectors) {
      for (Count i = 0; i < std::ssize(grains); ++i)
        mark_grain(elements.begin + i, record::with_later_owner(claim, i), block_start, lock);
    } else if (vectors_.changes_marks(grains, claim, block_start, block_size_)) {
      note_use(elements.begin >> page_shift, has_grains);
      lock.hold_for(elements.begin);
      vectors_.merge_marks(grains, claim, block_start, block_size_);
    }
    claim = record::with_later_owner(claim, std::ssize(grains));
    elements.begin = end;
  }
}

void MarkStore::mark(Count offset, Count bytes, Mark claim, Count block_start) {
  Lock lock;
  mark_bytes(offset, bytes, claim, block_start, lock);
}

void MarkStore::mark(const Spread& spread, Count shift, Count bytes, Mark claim, Count block_start) {
  const LaneMask following = bytes == layout_.group_bytes() ? spread.following : 0;
  // After two lanes of a warp have touched a place, a third adds nothing to its mark.
  const LaneMask idle = spread.repeating & spread.repeating << 1 & ~(following >> 1);
  Lock lock;
  for (LaneMask firsts = spread.lanes & ~following & ~idle; firsts != 0; firsts &= firsts - 1) {
    const int lane = std::countr_zero(firsts);
    const auto offset = static_cast<Count>(spread.offsets[lane] + shift);
    const Count first = offset >> layout_.grain_shift;
    const Mark own = record::with_later_owner(claim, lane);
    if (const int later = std::countr_one(following >> lane >> 1); later > 0) {
      mark_in_order({first, first + later + 1}, own, block_start, lock);
    } else if (bytes >> layout_.grain_shift > 1) {
      mark_bytes(offset, bytes, own, block_start, lock);
    } else {
      mark_grain(first, own, block_start, lock);
    }
  }
}

void MarkStore::describe(Count page, PackedMarks::PageWriter& writer) {
  const Range places{page << page_shift, std::min((page + 1) << page_shift, layout_.places)};
  if ((uses_[page] & has_grains) == 0) {
    describe_groups(places, writer);
  } else {
    layout_.grains_per_element == 1 ? describe_whole_elements(places, writer) : describe_split_elements(places, writer);
  }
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

void MarkStore::describe_whole_elements(const Range& places, PackedMarks::PageWriter& writer) {
  std::array<Mark, page_size> marks;
  const Count count = places.end - places.begin;
  std::copy_n(&grains_[places.begin], count, marks.begin());
  const bool with_groups = (uses_[places.begin >> page_shift] & has_groups) != 0;
  for (Count first = 0; with_groups && first < count; first += group_size) {
    const Mark group = groups_[(places.begin + first) / group_size];
    if (group == 0) continue;
    const Count owner = record::owner_of(group);
    vectors_.merge_marks(std::span(marks).subspan(first, group_size), group, owner - owner % block_size_, block_size_);
  }
  for (Count first = 0, next = 0; first < count; first = next) {
    const Mark mark = marks[first];
    const bool rises = mark != 0 && first + 1 < count && marks[first + 1] == record::with_later_owner(mark, 1);
    for (Mark expected = mark; next < count && marks[next] == expected; ++next)
      expected = record::with_later_owner(expected, rises ? 1 : 0);
    writer.add(mark, next - first, rises ? PackedMarks::Owners::rising : PackedMarks::Owners::same);
  }
}

void MarkStore::describe_split_elements(const Range& places, PackedMarks::PageWriter& writer) {
  const Count per_element = layout_.grains_per_element;
  const auto grains = grains_.span().subspan(places.begin * per_element, (places.end - places.begin) * per_element);
  if (std::ranges::any_of(grains, record::is_contested)) has_contested_grain_ = true;
  for (auto own = grains.begin(); own != grains.end(); own += per_element)
    writer.add(std::accumulate(own, own + per_element, Mark{0}, record::of_parts));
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
