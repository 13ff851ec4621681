#include "app/analysis/order/race_observer.hpp"

#include <algorithm>
#include <utility>

namespace gridscope {
namespace {

using record::Access;

/// At most this many grains of one global array are followed at a time. Each takes about 400 bytes.
constexpr std::size_t most_grains = std::size_t{1} << 18;

int narrowest_access(const Code& code) {
  int bytes = 8;
  for (const AccessSite& site : code.accesses) bytes = std::min(bytes, std::max(site.type.bytes(), 1));
  return bytes;
}

bool has_warp_sync(const Code& code) {
  return std::ranges::any_of(code.instructions, [](const Instruction& each) { return each.has("warp"); });
}

}  // namespace

RaceObserver::RaceObserver(const Trace& trace, Deadline deadline)
    : trace_(trace),
      launch_(*trace.launch),
      deadline_(deadline),
      grain_(narrowest_access(trace.program->code)),
      clock_(launch_.block_size(), has_warp_sync(trace.program->code)),
      arrays_(launch_.arrays.size()),
      seen_{.arrays = std::vector<ArrayRaces>(launch_.arrays.size())} {
  for (std::size_t i = 0; i < arrays_.size(); ++i) {
    const Array& array = launch_.arrays[i];
    array_in_[array.region] = i;
    if (array.space == record::Space::shared) arrays_[i].shared.resize(ceil_div(array.bytes(), grain_));
  }
}

void RaceObserver::begin_block(Count block) {
  block_ = block;
  block_split_ = false;
  clock_.begin_block(block);
  for (ArrayState& state : arrays_) {
    state.own.clear();
    if (!state.shared.empty()) state.counted.assign(launch_.block_size(), false);
  }
}

Count RaceObserver::element_of(std::size_t array, Count grain) const {
  return grain * grain_ / launch_.arrays[array].element.bytes;
}

AccessHistory* RaceObserver::global_history(std::size_t array, Count grain) {
  const record::Mark mark = trace_.mark_of(array, element_of(array, grain));
  if (!is_contested(mark)) return nullptr;
  auto& histories = (mark & record::several_blocks) != 0 ? arrays_[array].common : arrays_[array].own;
  if (histories.size() < most_grains || histories.contains(grain)) return &histories[grain];
  seen_.complete = seen_.complete && record::is_written_across_blocks(mark);
  return nullptr;
}

void RaceObserver::access(const cpu::ObservedAccess& access) {
  if (++accesses_ % 4096 == 0 && std::chrono::steady_clock::now() > deadline_) throw OutOfTime();
  const std::size_t array = array_in_[access.region];
  ArrayState& state = arrays_[array];
  const bool shared = !state.shared.empty();
  PastAccess current{{access.thread, access.line, access.kind}, clock_.clock_of(access.thread)};
  for (int byte = 0; byte < access.bytes; byte += grain_) {
    const Count grain = (access.offset + byte) / grain_;
    if (shared) note_initialising(state, grain, current.by);
    AccessHistory* const history = shared ? &state.shared[grain].history : global_history(array, grain);
    if (history == nullptr) continue;
    if (access.kind == Access::write)
      current.value = widened(access.value >> (8 * byte), {NumberType::Kind::untyped, 8 * grain_});
    const std::optional<PastAccess> rival = history->add(current, clock_, launch_.arrays[array].space);
    if (!rival) continue;
    ArrayRaces& seen = seen_.arrays[array];
    const Conflict conflict{element_of(array, grain), rival->by, current.by, is_harmful(*rival, current)};
    state.racy.insert(conflict.element);
    seen.writes_collide = seen.writes_collide || history->writes_collide();
    if (!seen.conflict || (conflict.harmful && !seen.conflict->harmful)) seen.conflict = conflict;
  }
}

void RaceObserver::note_initialising(ArrayState& state, Count grain, const ThreadAccess& access) const {
  SharedGrain& shared = state.shared[grain];
  if (shared.initialised_in == block_) return;
  std::vector<ThreadAccess>& reads = shared.early_reads;
  const auto own = std::ranges::find(reads, access.thread, &ThreadAccess::thread);
  if (access.access != Access::write) {
    if (reads.empty()) state.read_early.push_back(grain);
    if (own == reads.end()) reads.push_back(access);
    return;
  }
  // A `+=` does not initialise the grain, as its result comes from the uninitialised value.
  if (own != reads.end() && own->line == access.line) return;
  shared.initialised_in = block_;
  std::erase_if(reads, [&](const ThreadAccess& read) { return read.thread != access.thread; });
}

void RaceObserver::end_interval() {
  for (std::size_t i = 0; i < arrays_.size(); ++i) {
    ArrayState& state = arrays_[i];
    ArrayRaces& seen = seen_.arrays[i];
    for (const Count grain : std::exchange(state.read_early, {})) {
      for (const ThreadAccess& read : std::exchange(state.shared[grain].early_reads, {})) {
        if (state.counted[clock_.in_block(read.thread)]) continue;
        state.counted[clock_.in_block(read.thread)] = true;
        if (seen.uninitialised_readers++ > 0 && seen.uninitialised_read.thread < read.thread) continue;
        seen.uninitialised_read = read;
        seen.uninitialised_element = element_of(i, grain);
      }
    }
  }
}

void RaceObserver::barrier(std::span<const cpu::BarrierWait> waits) {
  end_interval();
  clock_.pass_barrier();
  if (waits.size() < 2 || std::exchange(block_split_, true) || seen_.split_blocks++ > 0) return;
  seen_.split = {{{waits[0].first_thread, waits[0].line}, {waits[1].first_thread, waits[1].line}}};
  std::ranges::sort(seen_.split, {}, &ThreadAccess::thread);
}

void RaceObserver::end_block() {
  end_interval();
  if (std::chrono::steady_clock::now() > deadline_) throw OutOfTime();
}

}  // namespace gridscope
