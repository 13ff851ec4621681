#include "app/engine/cpu/worker.hpp"

#include "app/base/error.hpp"

namespace gridscope::cpu {

Worker::Worker(const RunContext& run, LaunchMemory& memory, SharedOutput& output, std::optional<WorkerWatch> watch)
    : run_(run),
      memory_(memory),
      output_(output),
      watch_(std::move(watch)),
      totals_(run.conditions),
      footprints_(run.decoded.footprints) {
  totals_.requests = output.requests;
}

void Worker::run_block(Count block) {
  if (run_.stop.stop_requested()) throw Cancelled();
  if (free_.empty()) {
    Seat& seat = free_.emplace_back(WorkerMemory(run_.launch, memory_));
    if (watch_) seat.watch.emplace(run_.launch, seat.memory, watch_->shadow, watch_->observer, watch_->found);
    seat.warps.reserve(run_.launch.warps_per_block());
  }
  start(free_.front(), block);
  if (take_turn(free_.front()) == Turn::ended) return void(take_turns());
  waiting_.splice(waiting_.end(), free_, free_.begin());
  wait_until(run_.launch.most_resident_blocks() - 1);
}

void Worker::finish() { wait_until(0); }

// A warp that has ended makes way for the next, so its registers stay in the cache.
void Worker::start(Seat& seat, Count block) {
  seat.memory.clear_for_block();
  if (seat.watch) seat.watch->begin(block);
  WarpPlace place{
      .block = block, .block_idx = run_.launch.grid.size.position(block), .detail = output_.detail.place_of(block)};
  seat.resident = 0;
  for (Count left = output_.detail.block_size; left > 0; left -= record::warp_size, ++place.warp) {
    if (seat.resident == seat.warps.size())
      seat.warps.emplace_back(run_, seat.memory, footprints_, WarpRecorder(run_.launch, output_, totals_),
                              seat.watch ? &*seat.watch : nullptr);
    Warp& warp = seat.warps[seat.resident];
    place.width = static_cast<int>(std::min<Count>(left, record::warp_size));
    warp.start(place);
    warp.advance();
    if (!warp.ended()) ++seat.resident;
  }
}

Worker::Turn Worker::take_turn(Seat& seat) {
  const std::span<Warp> resident = std::span(seat.warps).first(seat.resident);
  for (Turn turn = Turn::spun; !std::ranges::all_of(resident, &Warp::ended); turn = Turn::progressed) {
    const bool passes = std::ranges::none_of(resident, &Warp::yielded);
    if (passes) pass_barrier(seat);
    for (Warp& warp : resident) warp.advance();
    if (!passes && std::ranges::any_of(resident, &Warp::yielded) && std::ranges::none_of(resident, &Warp::progressed))
      return turn;
  }
  if (seat.watch) seat.watch->observer().end();
  ++ended_;
  return Turn::ended;
}

// Every thread must be at a barrier or have ended.
void Worker::pass_barrier(Seat& seat) {
  const std::span<Warp> resident = std::span(seat.warps).first(seat.resident);
  if (seat.watch) {
    seat.waits.clear();
    for (const Warp& warp : resident) warp.list_waits(seat.waits);
    seat.watch->barrier(seat.waits);
  }
  Count votes = 0;
  for (const Warp& warp : resident) votes += warp.barrier_votes();
  for (Warp& warp : resident) warp.pass_barrier(votes);
}

bool Worker::take_turns() {
  bool progressed = false;
  for (auto next = waiting_.begin(); next != waiting_.end();) {
    const auto seat = next++;
    const Turn turn = take_turn(*seat);
    progressed = progressed || turn != Turn::spun;
    if (turn == Turn::ended) free_.splice(free_.end(), waiting_, seat);
  }
  return progressed;
}

void Worker::wait_until(Count waiting) {
  constexpr Count least_rounds = 4;
  for (Count idle_rounds = 0; std::ssize(waiting_) > waiting;) {
    idle_rounds = take_turns() ? 0 : idle_rounds + 1;
    const Count turns = idle_rounds * std::ssize(waiting_) * run_.launch.warps_per_block() * turns_between_polls;
    if (idle_rounds < least_rounds || turns <= run_.launch.max_steps) continue;
    for (Seat& seat : waiting_) std::ranges::for_each(std::span(seat.warps).first(seat.resident), &Warp::give_up);
  }
}

}  // namespace gridscope::cpu
