#include "app/analysis/counts.hpp"

#include <utility>

#include "app/base/parallel.hpp"

namespace gridscope {
namespace {

Group group_of(const Range& numbers) { return {numbers.end - numbers.begin, numbers.begin, numbers.end - 1}; }

/// Counts the warps and blocks that lie wholly within a stretch of filtered threads.
void count_idle(const Launch& launch, const Range& threads, Counts& counts) {
  const Count size = launch.block_size();
  if (threads.end - threads.begin < (size - 1) % record::warp_size + 1) return;
  const Count warps = launch.warps_per_block();
  const Count first_warp = threads.begin / size * warps + ceil_div(threads.begin % size, record::warp_size);
  const Count end_warp = threads.end / size * warps + threads.end % size / record::warp_size;
  counts.idle_warps += std::max<Count>(end_warp - first_warp, 0);
  const Range blocks{ceil_div(threads.begin, size), threads.end / size};
  if (blocks.begin < blocks.end) counts.idle_blocks.add(group_of(blocks));
}

void count_threads(const Trace& trace, Counts& counts) {
  const Launch& launch = *trace.launch;
  const Summary& summary = *trace.summary;
  Range filtered{0, 0};
  summary.threads.for_each_kind({0, launch.threads()}, [&](record::Mark flags, const Range& threads) {
    counts.threads_by_flags[flags].add(group_of(threads));
    if (!is_filtered(static_cast<record::ThreadFlags>(flags))) return;
    if (threads.begin != filtered.end) count_idle(launch, std::exchange(filtered, threads), counts);
    filtered.end = threads.end;
  });
  count_idle(launch, filtered, counts);
  for (const record::ConditionTally& tally : summary.tallies)
    counts.evaluations += static_cast<Count>(tally.evaluations[0] + tally.evaluations[1]);
  summary.divergent.for_each_kind({0, launch.warps()}, [&](record::Mark diverges, const Range& warps) {
    counts.divergent_warps += diverges != 0 ? warps.end - warps.begin : 0;
  });
}

ArrayCounts count_array(const Array& array, const ArrayRecord& recorded) {
  using record::Mark;
  const PackedMarks& marks = recorded.marks;
  ArrayCounts counts;
  const auto add = [&](Mark mark, const Range& elements) {
    const Group run = group_of(elements);
    if (mark == 0) counts.untouched.add(run);
    if (record::is_written_across_blocks(mark)) counts.written_across_blocks.add(run);
    if (recorded.may_race && record::is_contested(mark)) {
      counts.contested = true;
      counts.contested_by_blocks = counts.contested_by_blocks || (mark & record::several_blocks) != 0;
    }
    (record::was_written(mark) ? counts.written : counts.unwritten).add(run);
    if ((mark & record::several_writers) != 0) counts.multi_written.add(run);
    if ((mark & record::was_read) != 0) counts.read += run.count;
    if (record::strongest_access(mark) == record::Access::write) counts.stored += run.count;
  };
  // Padding counts only where it is touched.
  const Count row = array.padding > 0 ? array.shape.size.x : array.elements();
  for (Count start = 0; start < array.elements(); start += row) {
    marks.for_each_use({start, start + row - array.padding}, add);
    marks.for_each_kind({start + row - array.padding, start + row}, [&](Mark mark, const Range& elements) {
      if (mark != 0) add(mark, elements);
    });
  }
  marks.for_each_kind({array.elements(), marks.size()}, [&](Mark mark, const Range& places) {
    const Group run = group_of(places);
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
  // There is one job for each array, and a last one for the threads. Counting a regular launch takes less time than
  // starting a thread.
  constexpr Count quick_bytes = Count{1} << 16;
  const Count jobs = std::ssize(arrays) + 1;
  const bool quick = std::ranges::all_of(trace.summary->arrays,
                                         [](const ArrayRecord& array) { return array.marks.bytes() < quick_bytes; });
  in_parallel(jobs, quick ? jobs : 1, [&](int, Count job, Count end) {
    for (; job < std::min(end, jobs - 1); ++job)
      counts.arrays[job] = count_array(arrays[job], trace.summary->arrays[job]);
    if (end == jobs) count_threads(trace, counts);
  });
  counts.main_array = main_array(trace, counts.arrays);
  return counts;
}

}  // namespace gridscope
