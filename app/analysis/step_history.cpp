#include "app/analysis/step_history.hpp"

#include <algorithm>

namespace gridscope {
namespace {

using record::Access;

constexpr std::size_t most_sources = 8;

std::vector<SteppedArray> stepped_arrays(const StepTrace& step_trace, const Launch& launch) {
  std::vector<std::vector<std::pair<Count, Access>>> touched(launch.arrays.size());
  for (const TracedStep& step : step_trace.steps) {
    for (const Visit& visit : step.visits) {
      if (visit.performed) touched[visit.array].emplace_back(visit.element, visit.access);
    }
  }
  std::vector<SteppedArray> arrays;
  for (std::size_t i = 0; i < touched.size(); ++i) {
    if (touched[i].empty()) continue;
    SteppedArray& stepped = arrays.emplace_back(i);
    std::ranges::stable_sort(touched[i], {}, [](const auto& entry) { return entry.first; });
    for (const auto& [element, access] : touched[i]) {
      if (!stepped.elements.empty() && stepped.elements.back() == element) continue;
      stepped.elements.push_back(element);
      stepped.is_input =
          stepped.is_input || (access != Access::write && launch.arrays[i].space != record::Space::shared);
    }
  }
  std::ranges::stable_sort(arrays, {}, [&](const SteppedArray& each) {
    return each.is_input ? 0 : launch.arrays[each.array].space == record::Space::shared ? 1 : 2;
  });
  return arrays;
}

/// Goes through the visits of a step trace, and lists its versions and writes.
class HistoryBuilder {
 public:
  HistoryBuilder(StepHistory& history, const Launch& launch)
      : history_(history), launch_(launch), reads_(launch.block_size()) {
    for (const SteppedArray& stepped : history.arrays) {
      if (stepped.is_input && has_versions(histories_.size())) history.versions.push_back({histories_.size()});
      histories_.push_back({std::vector<Count>(stepped.elements.size())});
    }
  }

  void add(std::size_t step, const Visit& visit) {
    const std::optional<std::size_t> array = history_.stepped(visit.array);
    const std::optional<std::size_t> place = array ? history_.arrays[*array].place_of(visit.element) : std::nullopt;
    if (!visit.performed || !array || !place) return;
    std::vector<Read>& reads = reads_[visit.thread];
    if (visit.access == Access::read) {
      if (reads.size() <= most_sources) reads.push_back({*array, *place, histories_[*array].round_of[*place]});
      return;
    }
    Write& write = history_.writes.emplace_back(step, *array, *place, visit.bits);
    if (has_versions(*array)) {
      write.version = version_for(write);
      write.sources = sources_of(write, reads);
    }
    reads.clear();
  }

 private:
  struct Read {
    std::size_t array;
    std::size_t place;
    /// This is the round of the write that the read saw.
    Count round;
  };
  struct History {
    /// For each place, this holds the round that last wrote it.
    std::vector<Count> round_of;
    Count round = 0;
    std::size_t version = 0;
    std::size_t last_step = 0;
    std::size_t first_step = 0;
  };

  bool has_versions(std::size_t array) const { return launch_.arrays[history_.arrays[array].array].shape.rank == 1; }

  std::size_t version_for(const Write& write) {
    History& history = histories_[write.array];
    const std::vector<TracedStep>& steps = history_.step_trace.steps;
    const bool overwrites = history.round_of[write.place] == history.round && write.step != history.last_step;
    if (history.round == 0 || overwrites || steps[write.step].barriers != steps[history.first_step].barriers) {
      history.version = history_.versions.size();
      history.first_step = write.step;
      history_.versions.push_back({write.array, write.step, ++history.round});
    }
    history.last_step = write.step;
    history.round_of[write.place] = history.round;
    return history.version;
  }

  std::vector<std::size_t> sources_of(const Write& write, const std::vector<Read>& reads) const {
    if (write.version == 0 || reads.size() > most_sources) return {};
    const Version& before = history_.versions[write.version - 1];
    std::vector<std::size_t> places;
    for (const Read& read : reads) {
      if (read.array != before.array || read.round > before.round) return {};
      if (std::ranges::count(places, read.place) == 0) places.push_back(read.place);
    }
    return places;
  }

  StepHistory& history_;
  const Launch& launch_;
  std::vector<History> histories_;
  /// For each thread, this holds its reads since its last write.
  std::vector<std::vector<Read>> reads_;
};

}  // namespace

std::optional<std::size_t> SteppedArray::place_of(Count element) const {
  const auto found = std::ranges::lower_bound(elements, element);
  return found != elements.end() && *found == element ? std::optional(found - elements.begin()) : std::nullopt;
}

std::optional<std::size_t> StepHistory::stepped(std::size_t array) const {
  const auto found = std::ranges::find(arrays, array, &SteppedArray::array);
  return found != arrays.end() ? std::optional(found - arrays.begin()) : std::nullopt;
}

std::size_t StepHistory::barrier_from(std::size_t position, int direction) const {
  const std::size_t end = direction < 0 ? 0 : step_trace.steps.size() - 1;
  while (position != end && !step_trace.steps[position += direction].waits) {
  }
  return position;
}

StepHistory step_history_of(StepTrace step_trace, const Launch& launch) {
  if (step_trace.steps.empty())
    step_trace.steps.push_back({.lanes = std::vector<std::uint32_t>(launch.warps_per_block())});
  StepHistory history{.arrays = stepped_arrays(step_trace, launch)};
  history.step_trace = std::move(step_trace);
  HistoryBuilder builder(history, launch);
  for (std::size_t step = 0; step < history.step_trace.steps.size(); ++step) {
    for (const Visit& visit : history.step_trace.steps[step].visits) builder.add(step, visit);
  }
  return history;
}

}  // namespace gridscope
