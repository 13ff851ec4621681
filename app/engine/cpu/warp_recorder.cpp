#include "app/engine/cpu/warp_recorder.hpp"

#include "kernels/print.hpp"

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
    for (const int result : {0, 1}) {
      summary.tallies[i].evaluations[result] += tallies[i].evaluations[result];
      summary.tallies[i].stopped[result] += tallies[i].stopped[result];
    }
    summary.divergent_warps[i] += divergent_warps[i];
  }
  for (std::size_t slot = 0; slot < faults.size(); ++slot) combine(summary.faults[slot], faults[slot]);
  summary.printf_calls += printf_calls;
}

WarpRecorder::WarpRecorder(const Launch& launch, Record& record, Totals& totals)
    : launch_(launch), record_(record), totals_(totals), histories_(totals.tallies.size()) {}

void WarpRecorder::begin(const WarpPlace& place) {
  const Count in_block = Count{place.warp} * record::warp_size;
  place_ = place;
  block_start_ = place.block * record_.detail.block_size;
  warp_start_ = block_start_ + in_block;
  detail_ = place.detail ? *place.detail + in_block : -1;
  flags_ = {};
  index_seen_ = {};
  faulted_.clear();
  for (History& history : histories_) {
    history.evaluations = {};
    history.results.clear();
    history.diverged = false;
  }
}

void WarpRecorder::end() {
  for (int lane = 0; detailed() && lane < place_.width; ++lane) {
    record::ThreadHeader& header = record_.detail.headers[detail_ + lane];
    header.block_idx = narrowed(place_.block_idx);
    header.thread_idx = narrowed(launch_.thread_idx(warp_start_ + lane));
  }
  Summary& summary = record_.summary;
  if (summary.threads.size() == 0) return;
  std::copy_n(flags_.begin(), place_.width, &summary.threads[warp_start_]);
  for (int lane = 0; lane < place_.width; ++lane) {
    if (record::status_of(flags_[lane]) != record::Status::filtered) continue;
    ++totals_.tallies[last_condition_[lane] / 2].stopped[last_condition_[lane] % 2];
  }
  for (const auto& [slot, lanes] : faulted_) {
    for_each_lane(lanes, [&](int lane) {
      if ((flags_[lane] & record::out_of_bounds) != 0) ++totals_.faults[slot].out_of_bounds_threads;
    });
  }
  for (std::size_t i = 0; i < histories_.size(); ++i) {
    if (!histories_[i].diverged) continue;
    ++totals_.divergent_warps[i];
    summary.divergent[place_.block * launch_.warps_per_block() + place_.warp] = true;
  }
}

void WarpRecorder::variable(const Instruction& probe, LaneMask active, const Lanes& values) {
  const NumberType type = probe.type;
  for (std::size_t axis = 0; axis < launch_.index.size(); ++axis) {
    if (launch_.index[axis].variable != probe.target) continue;
    const auto extent = static_cast<std::uint64_t>(launch_.index[axis].extent);
    for_each_lane(active & ~index_seen_[axis], [&](int lane) {
      if (widened(values[lane], type) >= extent) flags_[lane] |= record::out_of_bounds;
    });
    index_seen_[axis] |= active;
  }
  if (!detailed()) return;
  for_each_lane(active, [&](int lane) {
    record::FirstValue& first = record_.detail.values[(detail_ + lane) * record_.detail.variables + probe.target];
    if (first.reached == 0) first = {static_cast<std::int64_t>(widened(values[lane], type)), 1};
  });
}

void WarpRecorder::comparison(const Instruction& probe, LaneMask active, LaneMask holds, const Lanes& a,
                              const Lanes& b) {
  for_each_lane(active, [&](int lane) {
    event(lane, {widened(a[lane], probe.type), widened(b[lane], probe.type), probe.target,
                 record::EventKind::comparison, (holds >> lane & 1) != 0});
  });
}

void WarpRecorder::condition(const Instruction& probe, LaneMask active, LaneMask holds) {
  const std::uint32_t site = probe.target;
  totals_.tallies[site].evaluations[0] += std::popcount(active & ~holds);
  totals_.tallies[site].evaluations[1] += std::popcount(active & holds);
  History& history = histories_[site];
  for_each_lane(active, [&](int lane) {
    const std::uint32_t result = holds >> lane & 1;
    flags_[lane] |= record::evaluated_condition;
    last_condition_[lane] = site * 2 + result;
    if (detailed()) event(lane, {0, 0, site, record::EventKind::condition, result != 0});
    if (history.diverged) return;
    const std::uint32_t k = history.evaluations[lane]++;
    if (k == history.results.size()) history.results.push_back(static_cast<std::uint8_t>(result));
    history.diverged = history.results[k] != result;
  });
}

void WarpRecorder::barrier(LaneMask lanes, int line) {
  if (!detailed()) return;
  for_each_lane(lanes, [&](int lane) {
    event(lane, {0, 0, static_cast<std::uint32_t>(line), record::EventKind::barrier, true});
  });
}

void WarpRecorder::print(int lane, int line, std::string_view message) {
  if ((flags_[lane] & record::printed) == 0) printf_calls_[lane] = 0;
  flags_[lane] |= record::printed;
  ++totals_.printf_calls;
  const Count earlier = printf_calls_[lane]++;
  const std::uint64_t order = record::print_order(warp_start_ + lane, earlier);
  if (record_.summary.threads.size() == 0 || earlier >= max_printed || order >= totals_.print_limit) return;
  totals_.prints.push_back({order, line, std::string(message)});
  if (std::ssize(totals_.prints) < 2 * max_printed) return;
  keep_first(totals_.prints);
  totals_.print_limit = totals_.prints.back().order;
}

void WarpRecorder::fault(int lane, record::FaultSlot slot, int line, std::uint64_t address, record::Access access) {
  LaneMask& faulted = faulted_[slot];
  const bool first = (faulted >> lane & 1) == 0;
  faulted |= LaneMask{1} << lane;
  combine(totals_.faults[slot], {.threads = first ? 1U : 0U,
                                 .witness = first ? record::fault_witness(warp_start_ + lane, line) : 0,
                                 .highest_address = address,
                                 .lowest_address_inverted = ~address,
                                 .access = static_cast<std::uint64_t>(access)});
}

void WarpRecorder::event(int lane, const record::Event& event) {
  Detail& detail = record_.detail;
  const auto position = static_cast<Count>(detail.headers[detail_ + lane].events++);
  if (position < detail.events_per_thread)
    detail.events[(detail_ + lane) * detail.events_per_thread + position] = event;
}

}  // namespace gridscope::cpu
