#include "app/analysis/counts.hpp"

#include "app/base/parallel.hpp"

namespace gridscope {
namespace {

/// Calls `visit(key, run)` for each run of neighbours in [begin, end) that have the same key.
template <class T>
void for_each_run(const T* items, Count begin, Count end, const auto& key_of, const auto& visit) {
  while (begin < end) {
    const auto key = key_of(items[begin]);
    Count next = begin + 1;
    while (next < end && key_of(items[next]) == key) ++next;
    visit(key, Group{next - begin, begin, next - 1});
    begin = next;
  }
}

void count_threads(const Trace& trace, Counts& counts) {
  const Launch& launch = *trace.launch;
  const std::span<const record::ThreadFlags> flags = trace.summary->threads.span();
  for_each_run(flags.data(), 0, std::ssize(flags), std::identity(),
               [&](record::ThreadFlags key, const Group& run) { counts.threads_by_flags[key].add(run); });
  for (const record::ConditionTally& tally : trace.summary->tallies)
    counts.evaluations += static_cast<Count>(tally.evaluations[0] + tally.evaluations[1]);
  counts.divergent_warps = std::ranges::count(trace.summary->divergent.span(), true);

  const Group filtered = counts.threads(is_filtered);
  if (filtered.count == 0) return;
  const Count size = launch.block_size();
  for (Count block = filtered.first / size; block <= filtered.last / size; ++block) {
    Count idle = 0;
    for (Count first = 0; first < size; first += record::warp_size) {
      const auto warp = flags.subspan(block * size + first, std::min<Count>(record::warp_size, size - first));
      idle += std::ranges::all_of(warp, is_filtered) ? 1 : 0;
    }
    counts.idle_warps += idle;
    if (idle == launch.warps_per_block()) counts.idle_blocks.add({1, block, block});
  }
}

ArrayCounts count_array(const Array& array, const ArrayRecord& record, const record::Fault& fault) {
  using record::Mark;
  ArrayCounts counts;
  if (record.marks.size() == 0) return counts;
  const auto without_owner = [](Mark mark) { return mark & ~(record::highest_owner << record::owner_shift); };
  const auto add = [&](Mark mark, const Group& run) {
    if (mark == 0) counts.untouched.add(run);
    if (is_written_across_blocks(mark)) counts.written_across_blocks.add(run);
    counts.contested = counts.contested || is_contested(mark);
    counts.contested_by_blocks =
        counts.contested_by_blocks || (is_contested(mark) && (mark & record::several_blocks) != 0);
    (record::was_written(mark) ? counts.written : counts.unwritten).add(run);
    if ((mark & record::several_writers) != 0) counts.multi_written.add(run);
    if ((mark & record::was_read) != 0) counts.read += run.count;
    if (record::strongest_access(mark) == record::Access::write) counts.stored += run.count;
  };
  Count done = 0;
  for (const auto& [begin, end] : record.touched_within(0, array.elements())) {
    add(0, {begin - done, done, begin - 1});
    for_each_run(record.marks.data(), begin, end, without_owner, add);
    done = end;
  }
  add(0, {array.elements() - done, done, array.elements() - 1});
  const Count end = fault.threads == 0 ? 0 : std::min(record.marks.size(), array.element_at(fault.highest_address) + 1);
  for_each_run(record.marks.data(), array.elements(), end, without_owner, [&](Mark mark, const Group& run) {
    if (mark != 0) counts.overrun.add(run);
    if ((mark & record::several_writers) != 0) counts.overrun_by_several += run.count;
  });
  return counts;
}

std::optional<std::size_t> main_array(const Trace& trace, const std::vector<ArrayCounts>& arrays) {
  std::optional<std::size_t> best;
  int best_rank = -1;
  for (std::size_t i = 0; i < arrays.size(); ++i) {
    const Array& array = trace.launch->arrays[i];
    if (array.space != record::Space::global || !array.users) continue;
    const bool tried_write =
        trace.summary->faults[array.region].access > static_cast<std::uint64_t>(record::Access::read);
    const int rank = arrays[i].written.count > 0 || tried_write ? 2 : arrays[i].read > 0 ? 1 : 0;
    // If nothing was touched, the last pointer is the likeliest output.
    if (rank > best_rank || best_rank == 0) {
      best = i;
      best_rank = rank;
    }
  }
  return best;
}

}  // namespace

void Group::add(const Group& other) {
  if (other.count == 0) return;
  *this = count == 0 ? other : Group{count + other.count, std::min(first, other.first), std::max(last, other.last)};
}

Group Counts::threads(ThreadTest test) const {
  Group group;
  for (std::size_t flags = 0; flags < threads_by_flags.size(); ++flags) {
    if (test(static_cast<record::ThreadFlags>(flags))) group.add(threads_by_flags[flags]);
  }
  return group;
}

Counts count(const Trace& trace) {
  const std::vector<Array>& arrays = trace.launch->arrays;
  Counts counts{.arrays = std::vector<ArrayCounts>(arrays.size())};
  // One job for each array, and a last one for the threads.
  in_parallel(std::ssize(arrays) + 1, 1, [&](int, Count job, Count) {
    if (job == std::ssize(arrays)) return count_threads(trace, counts);
    counts.arrays[job] =
        count_array(arrays[job], trace.summary->arrays[job], trace.summary->faults[arrays[job].region]);
  });
  counts.main_array = main_array(trace, counts.arrays);
  return counts;
}

}  // namespace gridscope
