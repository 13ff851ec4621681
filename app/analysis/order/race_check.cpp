#include "app/analysis/order/race_check.hpp"

#include <algorithm>
#include <deque>
#include <numeric>
#include <ranges>

#include "app/analysis/order/race_observer.hpp"
#include "app/base/parallel.hpp"
#include "app/engine/cpu/cpu_engine.hpp"

namespace gridscope {
namespace {

void merge(ArrayRaces& into, const ArrayRaces& other) {
  const auto rank = [](const Conflict& conflict) { return std::pair(!conflict.harmful, conflict.later.thread); };
  if (other.conflict && (!into.conflict || rank(*other.conflict) < rank(*into.conflict)))
    into.conflict = other.conflict;
  into.writes_collide = into.writes_collide || other.writes_collide;
  into.racy_elements += other.racy_elements;
}

bool reads_unset_memory(const Trace& trace, std::size_t position) {
  const Array& array = trace.launch->arrays[position];
  return std::ranges::any_of(array.unset.stretches(), [&](const Range& bytes) {
    const Range elements{bytes.begin / array.element.bytes,
                         std::min(ceil_div(bytes.end, array.element.bytes), array.elements())};
    const auto was_read = [](record::Mark mark) { return (mark & record::was_read) != 0; };
    return elements.begin < elements.end && trace.summary->arrays[position].marks.find(elements, was_read).has_value();
  });
}

/// The first guess of an array's narrowest access is its own numbers.
std::vector<FollowedLayout> likely_layouts(const Launch& launch) {
  std::vector<FollowedLayout> layouts;
  layouts.reserve(launch.arrays.size());
  for (const Array& array : launch.arrays) {
    const ElementType& element = array.element;
    const bool is_typed = element.number.kind != NumberType::Kind::untyped;
    layouts.push_back({is_typed ? element.number.bytes() : static_cast<int>(std::gcd(element.bytes, 4)),
                       array.space == record::Space::global && element.bytes > element.number.bytes() ? 0 : all_bytes});
  }
  return layouts;
}

using Watch = std::function<WatchRecord(std::span<cpu::Observer* const>)>;

RaceCheck observed_once(RaceSearch search, const Watch& watch) {
  const Trace& trace = search.trace;
  RaceCheck race_check{.arrays = std::vector<ArrayRaces>(search.counts.arrays.size())};
  for (std::size_t i = 0; i < race_check.arrays.size(); ++i) {
    const Array& array = trace.launch->arrays[i];
    const bool may_race = array.space == record::Space::shared || search.counts.arrays[i].contested;
    search.racy.emplace_back(may_race ? array.elements() : 0, Density::sparse);
  }
  // Blocks that share an element must be seen by one observer.
  const int count = std::ranges::any_of(search.counts.arrays, &ArrayCounts::contested_by_blocks) ? 1 : worker_count();
  search.most_bytes /= count;
  std::deque<RaceObserver> race_observers;
  std::vector<cpu::Observer*> observers(count);
  for (cpu::Observer*& observer : observers) observer = &race_observers.emplace_back(search);
  try {
    if (std::chrono::steady_clock::now() >= search.deadline) throw RaceSearch::GivenUp();
    race_check.watched = watch(observers);
  } catch (const RaceSearch::GivenUp&) {
    race_check.complete = false;
  }
  for (const RaceObserver& observer : race_observers) {
    for (std::size_t i = 0; i < race_check.arrays.size(); ++i) merge(race_check.arrays[i], observer.seen()[i]);
  }
  return race_check;
}

RaceCheck observed(const Trace& trace, const Counts& counts, std::chrono::steady_clock::time_point deadline,
                   const Watch& watch) {
  for (std::vector<FollowedLayout> layouts = likely_layouts(*trace.launch);;) {
    try {
      return observed_once({trace, counts, layouts, deadline, host_budget() / 4}, watch);
    } catch (const RaceSearch::WrongLayout& wrong) {
      layouts[wrong.array] = wrong.layout;
    }
  }
}

bool always_needs_race_check(const Trace& trace) {
  const Code& code = trace.program->code;
  return trace.launch->has_shared_memory() || code.has(Role::barrier) || code.has(Role::collective) ||
         code.may_read_unset;
}

/// An unfinished check still knows of the elements that one block writes and another touches, if nothing can order
/// them.
void add_races_between_blocks(const Code& code, const Counts& counts, RaceCheck& race_check) {
  const auto may_excuse = [](const Instruction& each) {
    return each.releases() || (each.opcode != "atom" && each.is_atomic());
  };
  if (std::ranges::any_of(code.instructions, may_excuse)) return;
  for (std::size_t i = 0; i < race_check.arrays.size(); ++i) {
    Count& racy = race_check.arrays[i].racy_elements;
    racy = std::max(racy, counts.arrays[i].written_across_blocks.count);
  }
}

}  // namespace

bool needs_race_check(const Trace& trace, const Counts& counts) {
  const auto reads_unset = [&](std::size_t array) { return reads_unset_memory(trace, array); };
  return always_needs_race_check(trace) || std::ranges::any_of(counts.arrays, &ArrayCounts::contested) ||
         std::ranges::any_of(std::views::iota(std::size_t{0}, counts.arrays.size()), reads_unset);
}

bool is_checked_in_one_run(const Trace& trace) {
  return always_needs_race_check(trace) && !trace.program->code.releases();
}

std::optional<WatchedRecord> record_with_race_check(const Trace& trace, const RunRequest& request,
                                                    const CpuEngine& engine) {
  if (!engine.is_tuned() || !is_checked_in_one_run(trace)) return std::nullopt;
  const Counts uncontested{.arrays = std::vector<ArrayCounts>(trace.launch->arrays.size())};
  std::optional<Record> record;
  RaceCheck race_check =
      observed(trace, uncontested, std::chrono::steady_clock::time_point::max(), [&](auto observers) {
        auto [whole, watched] = engine.run_observed(*trace.program, *trace.launch, request, observers);
        record = std::move(whole);
        return watched;
      });
  if (!record) return std::nullopt;
  return WatchedRecord{std::move(*record), std::move(race_check)};
}

RaceCheck run_race_check(const Trace& trace, const Counts& counts, const CpuEngine& engine,
                         std::optional<std::chrono::milliseconds> time_limit, const std::stop_token& stop,
                         Progress* progress) {
  if (!needs_race_check(trace, counts)) return {.arrays = std::vector<ArrayRaces>(counts.arrays.size())};
  using Clock = std::chrono::steady_clock;
  const Clock::time_point deadline = time_limit ? Clock::now() + *time_limit : Clock::time_point::max();
  RaceCheck race_check = observed(trace, counts, deadline, [&](auto observers) {
    return engine.observe(*trace.program, *trace.launch, observers, stop, progress);
  });
  if (!race_check.complete) add_races_between_blocks(trace.program->code, counts, race_check);
  return race_check;
}

}  // namespace gridscope
