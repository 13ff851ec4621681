#include "app/engine/cpu/warp_recorder.hpp"

#include <utility>

#include "kernels/record/print.hpp"

namespace gridscope::cpu {
namespace {

void combine(record::Fault& into, const record::Fault& other) {
  into = {.threads = into.threads + other.threads,
          .out_of_bounds_threads = into.out_of_bounds_threads + other.out_of_bounds_threads,
          .witness = std::max(into.witness, other.witness),
          .highest_address = std::max(into.highest_address, other.highest_address),
          .lowest_address_inverted = std::max(into.lowest_address_inverted, other.lowest_address_inverted),
          .access = std::max(into.access, other.access)};
}

std::array<std::uint32_t, axes> narrowed(const Dim3& at) {
  return {static_cast<std::uint32_t>(at.x), static_cast<std::uint32_t>(at.y), static_cast<std::uint32_t>(at.z)};
}

}  // namespace

void Totals::add_to(Summary& summary) const {
  for (std::size_t i = 0; i < tallies.size(); ++i) {
    summary.tallies[i].add(tallies[i]);
    summary.divergent_warps[i] += divergent_warps[i];
  }
  for (std::size_t slot = 0; slot < faults.size(); ++slot) combine(summary.faults[slot], faults[slot]);
  summary.printf_calls += printf_calls;
}

WarpRecorder::WarpRecorder(const Launch& launch, SharedOutput& output, Totals& totals)
    : launch_(launch), output_(output), totals_(totals), histories_(totals.tallies.size()) {}

void WarpRecorder::begin(const WarpPlace& place) {
  const Count in_block = Count{place.warp} * record::warp_size;
  place_ = place;
  block_start_ = place.block * output_.detail.block_size;
  warp_start_ = block_start_ + in_block;
  detail_ = place.detail ? *place.detail + in_block : -1;
  full_ = 0;
  if (detailed()) assigned_.assign(output_.detail.variables, 0);
  flagged_ = {};
  last_conditions_.clear();
  index_seen_ = {};
  faulted_.clear();
  for (History& history : histories_) {
    history.leaders = first_lanes(place.width);
    history.results.clear();
    history.diverged = false;
  }
}

void WarpRecorder::write_flags() {
  const std::span<record::ThreadFlags> flags(&output_.threads[warp_start_], place_.width);
  const LaneMask everyone = first_lanes(place_.width);
  unsigned common = 0;
  unsigned uneven = 0;
  for (std::size_t bit = 0; bit < flagged_.size(); ++bit) {
    if (flagged_[bit] != 0) (flagged_[bit] == everyone ? common : uneven) |= 1U << bit;
  }
  std::ranges::fill(flags, static_cast<record::ThreadFlags>(common));
  for_each_lane(uneven, [&](int bit) { for_each_lane(flagged_[bit], [&](int lane) { flags[lane] |= 1U << bit; }); });
}

void WarpRecorder::end() {
  settle_unkept();
  for (int lane = 0; detailed() && lane < place_.width; ++lane) {
    record::ThreadHeader& header = output_.detail.headers[detail_ + lane];
    header.block_idx = narrowed(place_.block_idx);
    header.thread_idx = narrowed(launch_.thread_idx(warp_start_ + lane));
  }
  if (output_.threads.size() == 0) return;
  write_flags();
  const LaneMask busy =
      with(record::touched_global) | with(record::printed) | with(record::illegal_read) | with(record::illegal_write);
  for (const auto& [site, lanes, holds] : last_conditions_) {
    if ((lanes & ~busy) == 0) continue;
    totals_.tallies[site].stopped[0] += std::popcount(lanes & ~busy & ~holds);
    totals_.tallies[site].stopped[1] += std::popcount(lanes & ~busy & holds);
  }
  for (const auto& [slot, lanes] : faulted_)
    totals_.faults[slot].out_of_bounds_threads += std::popcount(lanes & with(record::out_of_bounds));
  for (std::size_t i = 0; i < histories_.size(); ++i) {
    if (!histories_[i].diverged) continue;
    ++totals_.divergent_warps[i];
    output_.divergent[place_.block * launch_.warps_per_block() + place_.warp] = 1;
  }
}

void WarpRecorder::variable(const Instruction& probe, LaneMask active, const Lanes& values) {
  if (!keeps_anything()) return;
  const NumberType type = probe.type;
  for (std::size_t axis = 0; axis < launch_.index.size(); ++axis) {
    if (launch_.index[axis].variable != probe.target) continue;
    const auto extent = static_cast<std::uint64_t>(launch_.index[axis].extent);
    flag(active & ~index_seen_[axis] & vectors_.reaches(values, type, extent), record::out_of_bounds);
    index_seen_[axis] |= active;
  }
  if (!detailed()) return;
  for_each_lane(active & ~assigned_[probe.target], [&](int lane) {
    output_.detail.values[(detail_ + lane) * output_.detail.variables + probe.target] = {
        static_cast<std::int64_t>(widened(values[lane], type)), 1};
  });
  assigned_[probe.target] |= active;
}

void WarpRecorder::comparison(const Instruction& probe, LaneMask active, LaneMask holds, const Lanes& a,
                              const Lanes& b) {
  events(active, [&](int lane) {
    return record::Event{widened(a[lane], probe.type), widened(b[lane], probe.type), probe.target,
                         record::EventKind::comparison, (holds >> lane & 1) != 0};
  });
}

void WarpRecorder::History::add(LaneMask active, LaneMask holds) {
  const auto count = static_cast<std::uint32_t>(results.size());
  if ((active & ~leaders) == 0) {
    for_each_lane(leaders & ~active, [&](int lane) { evaluations[lane] = count; });
    leaders = active;
    results.push_back((active & holds) != 0 ? 1 : 0);
    diverged = (active & holds) != 0 && (active & ~holds) != 0;
    return;
  }
  for_each_lane(leaders, [&](int lane) { evaluations[lane] = count; });
  const LaneMask candidates = std::exchange(leaders, 0) | active;
  for_each_lane(active, [&](int lane) {
    const auto result = static_cast<std::uint8_t>(holds >> lane & 1);
    const std::uint32_t k = evaluations[lane]++;
    if (k == results.size()) results.push_back(result);
    diverged = diverged || results[k] != result;
  });
  for_each_lane(candidates, [&](int lane) { leaders |= evaluations[lane] == results.size() ? lane_bit(lane) : 0; });
}

void WarpRecorder::condition(const Instruction& probe, LaneMask active, LaneMask holds) {
  if (!keeps_anything()) return;
  const std::uint32_t site = probe.target;
  totals_.tallies[site].evaluations[0] += count_lanes(active & ~holds);
  totals_.tallies[site].evaluations[1] += count_lanes(active & holds);
  flag(active, record::evaluated_condition);
  // Only a lane that may yet end as filtered needs its last condition.
  if (const LaneMask idle = active & ~with(record::touched_global); idle != 0) {
    for (LastCondition& last : last_conditions_) last.lanes &= ~idle;
    std::erase_if(last_conditions_, [](const LastCondition& last) { return last.lanes == 0; });
    last_conditions_.push_back({site, idle, holds});
  }
  if (History& history = histories_[site]; !history.diverged) history.add(active, holds);
  events(active,
         [&](int lane) { return record::Event{0, 0, site, record::EventKind::condition, (holds >> lane & 1) != 0}; });
}

void WarpRecorder::barrier(LaneMask lanes, int line) {
  events(lanes, [&](int /*lane*/) {
    return record::Event{0, 0, static_cast<std::uint32_t>(line), record::EventKind::barrier, true};
  });
}

void WarpRecorder::print(int lane, int line, std::string_view message) {
  if ((with(record::printed) & lane_bit(lane)) == 0) printf_calls_[lane] = 0;
  flag(lane_bit(lane), record::printed);
  ++totals_.printf_calls;
  const Count earlier = printf_calls_[lane]++;
  const std::uint64_t order = record::print_order(warp_start_ + lane, earlier);
  if (output_.threads.size() == 0 || earlier >= max_printed || order >= totals_.print_limit) return;
  totals_.prints.push_back({order, line, std::string(message)});
  if (std::ssize(totals_.prints) < 2 * max_printed) return;
  keep_first(totals_.prints);
  totals_.print_limit = totals_.prints.back().order;
}

void WarpRecorder::fault(int lane, record::FaultSlot slot, int line, std::uint64_t address, record::Access access) {
  const auto known = std::ranges::find(faulted_, slot, [](const auto& entry) { return entry.first; });
  LaneMask& faulted = (known != faulted_.end() ? *known : faulted_.emplace_back(slot, 0)).second;
  const bool first = (faulted >> lane & 1) == 0;
  faulted |= LaneMask{1} << lane;
  combine(totals_.faults[slot], {.threads = first ? 1U : 0U,
                                 .witness = first ? record::fault_witness(warp_start_ + lane, line) : 0,
                                 .highest_address = address,
                                 .lowest_address_inverted = ~address,
                                 .access = static_cast<std::uint64_t>(access)});
}

void WarpRecorder::keep(int lane, const record::Event& event) {
  Detail& detail = output_.detail;
  const auto position = static_cast<Count>(detail.headers[detail_ + lane].events++);
  if (position < detail.events_per_thread)
    detail.events[(detail_ + lane) * detail.events_per_thread + position] = event;
  if (position + 1 >= detail.events_per_thread) full_ |= lane_bit(lane);
}

void WarpRecorder::settle_unkept() {
  for_each_lane(std::exchange(unkept_lanes_, 0),
                [&](int lane) { output_.detail.headers[detail_ + lane].events += unkept_; });
  unkept_ = 0;
}

}  // namespace gridscope::cpu
