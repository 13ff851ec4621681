#include "app/analysis/order/race_check.hpp"

#include <algorithm>
#include <deque>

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
  if (other.uninitialised_readers > 0 &&
      (into.uninitialised_readers == 0 || other.uninitialised_read.thread < into.uninitialised_read.thread)) {
    into.uninitialised_read = other.uninitialised_read;
    into.uninitialised_element = other.uninitialised_element;
  }
  into.uninitialised_readers += other.uninitialised_readers;
}

Count count_racy(const Trace& trace, const ArrayCounts& counts, std::size_t array,
                 const std::deque<RaceObserver>& race_observers) {
  std::vector<Count> seen;
  for (const RaceObserver& observer : race_observers)
    std::ranges::copy(observer.racy_elements(array), std::back_inserter(seen));
  std::ranges::sort(seen);
  const auto repeats = std::ranges::unique(seen);
  return counts.written_across_blocks.count + std::count_if(seen.begin(), repeats.begin(), [&](Count element) {
           return !record::is_written_across_blocks(trace.mark_of(array, element));
         });
}

}  // namespace

bool needs_race_check(const Trace& trace, const Counts& counts) {
  return trace.launch->has_shared_memory() ||
         std::ranges::count(trace.program->code.instructions, Role::barrier, &Instruction::role) > 1 ||
         std::ranges::any_of(counts.arrays, &ArrayCounts::contested);
}

RaceCheck run_race_check(const Trace& trace, const Counts& counts, const CpuEngine& engine,
                         std::optional<std::chrono::milliseconds> time_limit, const std::stop_token& stop,
                         Progress* progress) {
  RaceCheck race_check{.arrays = std::vector<ArrayRaces>(counts.arrays.size())};
  if (!needs_race_check(trace, counts)) return race_check;
  // Blocks that share an element must be seen by one observer.
  const bool apart = std::ranges::none_of(counts.arrays, &ArrayCounts::contested_by_blocks);
  const auto deadline = time_limit ? std::chrono::steady_clock::now() + *time_limit : RaceObserver::Deadline::max();
  std::deque<RaceObserver> race_observers;
  std::vector<cpu::Observer*> observers;
  for (int i = apart ? worker_count() : 1; i > 0; --i)
    observers.push_back(&race_observers.emplace_back(trace, deadline));
  try {
    if (time_limit == std::chrono::milliseconds(0)) throw RaceObserver::OutOfTime();
    engine.observe(*trace.program, *trace.launch, observers, stop, progress);
  } catch (const RaceObserver::OutOfTime&) {
    race_check.complete = false;
  }
  for (const RaceObserver& observer : race_observers) {
    const RaceCheck& own = observer.seen();
    race_check.complete = race_check.complete && own.complete;
    for (std::size_t i = 0; i < own.arrays.size(); ++i) merge(race_check.arrays[i], own.arrays[i]);
    if (own.split_blocks > 0 && (race_check.split_blocks == 0 || own.split[0].thread < race_check.split[0].thread))
      race_check.split = own.split;
    race_check.split_blocks += own.split_blocks;
  }
  for (std::size_t i = 0; i < race_check.arrays.size(); ++i)
    race_check.arrays[i].racy_elements = count_racy(trace, counts.arrays[i], i, race_observers);
  return race_check;
}

}  // namespace gridscope
