#include "app/analysis/order/block_clock.hpp"

namespace gridscope {
namespace {

bool has_warp_sync(const Code& code) {
  return std::ranges::any_of(code.instructions, [](const Instruction& each) { return each.has("warp"); });
}

}  // namespace

BlockClock::BlockClock(const Code& code, Count block_size, Releases& releases)
    : size_(block_size),
      releases_(releases),
      known_(has_warp_sync(code) ? block_size : 0),
      threads_(code.releases() ? block_size : 0) {}

void BlockClock::begin(Count block) {
  start_ = block * size_;
  barrier_time_ = ++now_;
  std::ranges::fill(threads_, ThreadState());
  common_ = {};
  has_fenced_block_ = has_fenced_device_ = false;
}

void BlockClock::pass_barrier() {
  barrier_time_ = ++now_;
  for (ThreadState& thread : threads_) {
    common_.acquired.add(std::exchange(thread.acquired, {}));
    common_.pending.add(std::exchange(thread.pending, {}));
  }
  if (std::exchange(has_fenced_block_, false)) common_.to_block = {now_, {}, common_.acquired};
  if (std::exchange(has_fenced_device_, false)) common_.to_device = {now_, {}, common_.acquired};
}

void BlockClock::sync_warp(Count first_thread, cpu::LaneMask lanes) {
  const Count first = first_thread - start_;
  std::array<BlockTime, record::warp_size> joined{};
  ++now_;
  cpu::for_each_lane(lanes, [&](int lane) {
    if (lanes != cpu::all_lanes) std::ranges::transform(joined, known_[first + lane], joined.begin(), std::ranges::max);
    joined[lane] = now_;
  });
  cpu::for_each_lane(lanes, [&](int lane) { known_[first + lane] = joined; });
  share_acquired(first_thread, lanes);
}

void BlockClock::share_acquired(Count first_thread, cpu::LaneMask lanes) {
  if (!has_fences()) return;
  Acquired acquired;
  cpu::for_each_lane(lanes, [&](int lane) { acquired.add(threads_[first_thread - start_ + lane].acquired); });
  cpu::for_each_lane(lanes, [&](int lane) { threads_[first_thread - start_ + lane].acquired = acquired; });
}

BlockTime BlockClock::time_before_release(Count thread) const {
  if (!has_fences()) return now_;
  const Release& own = threads_[thread - start_].to_device;
  const BlockTime released = std::max(own.empty() ? 0 : own.threads.front().second, common_.to_device.block_time);
  return released == 0 ? now_ : released - 1;
}

void BlockClock::fence(const Instruction& instruction, Count thread) {
  ThreadState& own = threads_[thread - start_];
  own.acquired.add(std::exchange(own.pending, {}));
  own.acquired.add(common_.pending);
  Release release{barrier_time_, {{thread, ++now_}}, common_.acquired};
  release.acquired.add(own.acquired);
  for (int lane = 0; !known_.empty() && lane < record::warp_size; ++lane) {
    const BlockTime time = known_[thread - start_][lane];
    if (time > barrier_time_) release.threads.emplace_back(thread - lane_of(thread) + lane, time);
  }
  const bool is_for_block = instruction.has("cta");
  (is_for_block ? has_fenced_block_ : has_fenced_device_) = true;
  (is_for_block ? own.to_block : own.to_device) = std::move(release);
}

void BlockClock::communicate(const Instruction& instruction, Count thread, std::uint64_t address, record::Space space) {
  ThreadState& own = threads_[thread - start_];
  const Count block = start_ / size_;
  const Releases::ChannelKey for_block{address, block};
  const Releases::ChannelKey for_all{
      address, space == record::Space::shared || instruction.has("cta") ? block : Releases::all_blocks};
  if (instruction.opcode != "st") {
    // CUDA's own guide has no fence after a plain atomic or a volatile read, so these acquire at once.
    Acquired& acquired = instruction.has("relaxed") || instruction.has("release") ? own.pending : own.acquired;
    for (const Releases::ChannelKey& key : {for_block, for_all}) releases_.acquire(key, acquired);
  }
  if (instruction.opcode == "ld") return;
  for (const ThreadState* state : {&own, &common_}) {
    releases_.publish(for_block, block, state->to_block);
    releases_.publish(for_all, block, state->to_device);
  }
}

bool BlockClock::has_acquired(Count other, BlockTime time, Count thread) const {
  return releases_.covers(threads_[thread - start_].acquired, other, time) ||
         releases_.covers(common_.acquired, other, time);
}

}  // namespace gridscope
