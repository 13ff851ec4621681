// The GPU engine runs these kernels before and after the user's. They fill the arrays, and reduce the record to what
// differs from page to page, which is all that the host fetches.

#include "kernels/device/device_words.hpp"
#include "kernels/record/fill.hpp"
#include "kernels/record/recording.hpp"

using namespace gridscope::record;

namespace {

__device__ Word thread_number() { return Word{blockIdx.x} * blockDim.x + threadIdx.x; }

__device__ Mark mark_of_group(const PackerInput& input, std::int64_t group) {
  const ulonglong2* halves = at<ulonglong2>(input.marks.groups) + 2 * group;
  const ulonglong2 first = halves[0];
  const ulonglong2 second = halves[1];
  return mark_of({first.x, first.y, second.x, second.y}, input.block_size);
}

__device__ Mark mark_of_place(const PackerInput& input, std::int64_t place) {
  if (input.flags != 0) return at<std::uint8_t>(input.flags)[place];
  const DeviceMarks& marks = input.marks;
  Mark mark = 0;
  for (std::int64_t grain = place * marks.grains_per_element; grain < (place + 1) * marks.grains_per_element; ++grain) {
    const Slot slot = at<Slot>(marks.slots)[grain >> page_shift];
    if (slot == no_slot) continue;
    const Mark part = at<Mark>(input.pool)[(slot - first_slot) * page_size + grain % page_size];
    if (is_contested(part)) *at<Word>(input.contested) = 1;
    mark = of_parts(mark, part);
  }
  const Mark group = mark_of_group(input, place / warp_size);
  return group == 0 ? mark : joined(mark, with_later_owner(group, place % warp_size), input.block_size);
}

/// This class reads a page as the fewest words that tell all of it: its flags, its groups, or if it has any grains, its
/// places. A whole warp works on it.
class PageWords {
 public:
  __device__ PageWords(const PackerInput& input, std::int64_t page) : input_(input), page_(page) {
    if (input.flags != 0) return;
    count_ = page_size / warp_size;
    for (std::uint32_t i = 0; i < input.marks.grains_per_element; ++i) {
      if (at<Slot>(input.marks.slots)[page * input.marks.grains_per_element + i] != no_slot) count_ = page_size;
    }
    for (int i = lane(); i < count_; i += warp_size) {
      const Mark mark = word(i);
      if (const unsigned marked = __ballot_sync(all_lanes, mark != 0); marked != 0) {
        base_ = owner_of(__shfl_sync(all_lanes, mark, __ffs(static_cast<int>(marked)) - 1));
        break;
      }
    }
  }

  /// Returns the page's first owner.
  __device__ std::int64_t base() const { return base_; }

  __device__ Word hash() const {
    constexpr Word odd = 0x9e3779b97f4a7c15;
    Word sum = 0;
    for (int i = lane(); i < count_; i += warp_size) sum += scrambled(relative(i) + i * odd);
    for (int half = warp_size / 2; half > 0; half /= 2) sum += __shfl_xor_sync(all_lanes, sum, half);
    return sum;
  }

  __device__ bool is_like(const PageWords& other) const {
    bool alike = count_ == other.count_;
    for (int i = lane(); alike && i < count_; i += warp_size)
      alike = __all_sync(all_lanes, relative(i) == other.relative(i));
    return alike;
  }

  static __device__ int lane() { return static_cast<int>(threadIdx.x % warp_size); }

 private:
  __device__ Word word(int i) const {
    if (input_.flags != 0) return at<Word>(input_.flags)[page_ * count_ + i];
    return count_ == page_size ? mark_of_place(input_, page_ * count_ + i) : mark_of_group(input_, page_ * count_ + i);
  }

  __device__ Word relative(int i) const {
    // Owners are counted from the middle, so that none goes below 0, which would change the kind.
    constexpr std::int64_t origin = highest_owner / 2;
    const Word own = word(i);
    return own == 0 || input_.flags != 0 ? own : with_later_owner(own, origin - base_);
  }

  const PackerInput& input_;
  std::int64_t page_;
  int count_ = page_size / sizeof(Word);
  std::int64_t base_ = 0;
};

template <class Number>
__device__ void fill_numbers(DeviceAddress data, Word numbers, const Fill& fill, DeviceAddress listed) {
  const Word stride = Word{gridDim.x} * blockDim.x;
  if (listed != 0) {
    for (Word index = thread_number(); index < numbers; index += stride)
      at<Number>(data)[index] = __ldg(at<Number>(listed) + static_cast<unsigned>(random_choice(fill, index)));
    return;
  }
  for (Word index = thread_number(); index < numbers; index += stride)
    at<Number>(data)[index] = static_cast<Number>(fill_bits(fill, index));
}

}  // namespace

extern "C" {

/// Gives an array its contents before the launch. Unless `listed` is 0, it has the number for each random choice.
__global__ void gridscope_fill(DeviceAddress data, Word numbers, Fill fill, DeviceAddress listed) {
  if (fill.bytes == 1) fill_numbers<std::uint8_t>(data, numbers, fill, listed);
  if (fill.bytes == 2) fill_numbers<std::uint16_t>(data, numbers, fill, listed);
  if (fill.bytes == 4) fill_numbers<std::uint32_t>(data, numbers, fill, listed);
  if (fill.bytes == 8) fill_numbers<std::uint64_t>(data, numbers, fill, listed);
}

/// Reads the outcomes that a slice has filed, and clears them. A thread takes a warp, whose flag is in `divergent`.
__global__ void gridscope_find_divergence(DeviceAddress recording_address, Word warps, DeviceAddress divergent) {
  const Recording& recording = *at<Recording>(recording_address);
  const Word warp = thread_number();
  for (Word condition = 0; warp < warps && condition < recording.conditions; ++condition) {
    auto* words =
        at<std::uint32_t>(recording.outcomes) + (warp * recording.conditions + condition) * recording.outcome_depth;
    std::uint32_t both = 0;
    for (Word depth = 0; depth < recording.outcome_depth; ++depth) {
      const std::uint32_t word = words[depth];
      both |= word & word >> outcomes_per_word;
      if (word != 0) words[depth] = 0;
    }
    if (both == 0) continue;
    at<std::uint8_t>(divergent)[warp] = 1;
    DeviceTally* tallies = at<DeviceTally>(recording.tallies) + blockIdx.x % tally_copies * recording.conditions;
    send_add(tallies[condition].divergent_warps, 1);
  }
}

/// A warp takes a page. `table` is a hash table, at most half full, of the pages that are like no earlier one, each
/// plus one. A hash only says where to look: pages are compared word for word.
__global__ void gridscope_compare_pages(PackerInput input, Word pages, DeviceAddress table, Word table_size,
                                        DeviceAddress likenesses) {
  const auto page = static_cast<std::uint32_t>(thread_number() / warp_size);
  if (page >= pages) return;
  const PageWords own(input, page);
  PageLikeness likeness{page, 0};
  for (Word place = own.hash();; ++place) {
    std::uint32_t* entry = at<std::uint32_t>(table) + (place & (table_size - 1));
    std::uint32_t found = *entry;
    if (found == 0 && PageWords::lane() == 0) found = atomicCAS(entry, 0, page + 1);
    found = __shfl_sync(all_lanes, found, 0);
    if (found == 0) break;
    if (const PageWords other(input, found - 1); own.is_like(other)) {
      likeness = {found - 1, own.base() - other.base()};
      break;
    }
  }
  if (PageWords::lane() == 0) at<PageLikeness>(likenesses)[page] = likeness;
}

/// Lists the series that the pages fall into, in any order, after a first entry whose `first_page` counts them. A
/// thread takes a page.
__global__ void gridscope_list_series(DeviceAddress likenesses, Word pages, DeviceAddress series) {
  const Word page = thread_number();
  if (page >= pages) return;
  const PageLikeness* const own = at<PageLikeness>(likenesses) + page;
  if (page > 0 && own[-1].like == own->like) {
    const bool is_second = page == 1 || own[-2].like != own->like;
    if (is_second || own->shift - own[-1].shift == own[-1].shift - own[-2].shift) return;
  }
  at<PageSeries>(series)[1 + atomicAdd(at<Word>(series), Word{1})] = {static_cast<std::int64_t>(page), *own,
                                                                      page + 1 < pages ? own[1].shift - own->shift : 0};
}

/// Writes out the marks of the listed pages; a thread takes a place.
__global__ void gridscope_unfold_pages(PackerInput input, DeviceAddress pages, DeviceAddress marks) {
  const auto number = static_cast<std::int64_t>(thread_number());
  at<Mark>(marks)[number] =
      mark_of_place(input, at<std::int64_t>(pages)[number >> page_shift] * page_size + number % page_size);
}

}  // extern "C"
