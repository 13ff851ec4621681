#include "app/analysis/divergence.hpp"

#include "app/analysis/counts.hpp"
#include "app/base/error.hpp"

namespace gridscope {

std::vector<Split> splits_of(const Trace& trace, Count warp) {
  std::vector<std::vector<Split>> by_condition(trace.program->conditions.size());
  const Range threads = trace.launch->threads_of_warp(warp);
  for (Count thread = threads.begin; thread < threads.end; ++thread) {
    const std::optional<ThreadDetail> detail = trace.detail_of(thread);
    if (!detail) return {};
    const std::uint32_t lane = 1U << (thread - threads.begin);
    std::vector<Count> turns(by_condition.size());
    for (const record::Event& event : detail->events) {
      if (event.kind != record::EventKind::condition) continue;
      std::vector<Split>& splits = by_condition[event.site];
      const Count turn = turns[event.site]++;
      if (turn == std::ssize(splits)) splits.push_back({event.site, turn});
      splits[turn].lanes |= lane;
      splits[turn].holds |= event.outcome ? lane : 0;
    }
  }
  std::vector<Split> all;
  for (const std::vector<Split>& splits : by_condition) all.insert(all.end(), splits.begin(), splits.end());
  return all;
}

std::optional<Count> next_divergent_warp(const Trace& trace, Count warp) {
  const auto from = [&](Count first) {
    return trace.summary->divergent.find({first, trace.launch->warps()}, [](record::Mark flag) { return flag != 0; });
  };
  const std::optional<Count> later = from(warp);
  return later ? later : from(0);
}

std::optional<Count> previous_divergent_warp(const Trace& trace, Count warp) {
  std::optional<Count> last;
  for (const Range& warps : {Range{0, warp}, Range{warp, trace.launch->warps()}}) {
    if (last) break;
    trace.summary->divergent.for_each_kind(warps, [&](record::Mark flag, const Range& run) {
      if (flag != 0) last = run.end - 1;
    });
  }
  return last;
}

Count count_idle_divergent(const Trace& trace, const std::stop_token& stop) {
  const auto is_busy = [](record::Mark flags) { return !is_filtered(static_cast<record::ThreadFlags>(flags)); };
  Count count = 0;
  trace.summary->divergent.for_each_kind({0, trace.launch->warps()}, [&](record::Mark flag, const Range& warps) {
    if (stop.stop_requested()) throw Cancelled();
    for (Count warp = warps.begin; flag != 0 && warp < warps.end; ++warp)
      count += trace.summary->threads.find(trace.launch->threads_of_warp(warp), is_busy) ? 0 : 1;
  });
  return count;
}

}  // namespace gridscope
