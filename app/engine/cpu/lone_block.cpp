#include "app/engine/cpu/lone_block.hpp"

namespace gridscope::cpu {

LoneBlock::LoneBlock(const Program& program, const Launch& launch, Count block, const std::stop_token& stop)
    : run_(program, launch, stop, Pace::stepping),
      budget_(launch, host_budget()),
      common_(program.code, launch, Marks::none, budget_),
      memory_(launch, common_),
      output_{Detail(program, launch, {})},
      totals_(run_.conditions) {
  memory_.clear_for_block();
  WarpPlace place{.block = block, .block_idx = launch.grid.size.position(block)};
  warps_.reserve(launch.warps_per_block());
  for (Count left = launch.block_size(); left > 0; left -= record::warp_size, ++place.warp) {
    place.width = static_cast<int>(std::min<Count>(left, record::warp_size));
    warps_.emplace_back(run_, memory_, footprints_, WarpRecorder(launch, output_, totals_), nullptr).start(place);
  }
}

bool LoneBlock::release() {
  const bool passes = std::ranges::none_of(warps_, &Warp::yielded);
  Count votes = 0;
  for (const Warp& warp : warps_) votes += warp.barrier_votes();
  for (Warp& warp : warps_) passes ? warp.pass_barrier(votes) : warp.end_yielding();
  return passes;
}

std::optional<std::size_t> LoneBlock::users_array_in(record::Region region) const {
  const std::optional<std::size_t> array = run_.launch.array_in(region);
  return array && run_.launch.arrays[*array].users ? array : std::nullopt;
}

std::uint64_t LoneBlock::bits_of(const Array& array, Count element, Count part) const {
  const int bytes = array.element.number.bytes();
  const std::uint64_t address = record::address_of(array.region) + element * array.element.bytes + part * bytes;
  std::uint64_t bits = 0;
  for (int byte = bytes; byte-- > 0;) bits = bits << 8 | (memory_.peek(address + byte, 0) & 0xff);
  return bits;
}

}  // namespace gridscope::cpu
