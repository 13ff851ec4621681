#include "app/trace/detail.hpp"

#include <numeric>

namespace gridscope {
namespace {

constexpr Count event_budget_bytes = Count{64} << 20;
constexpr Count most_events_per_thread = 16384;
constexpr std::array roles_with_events = {Role::access, Role::barrier, Role::probe_comparison, Role::probe_condition};

/// Code without loops has at most one event for each instruction that makes one.
Count events_to_want(const Code& code) {
  if (code.has_loops()) return most_events_per_thread;
  return std::ranges::count_if(code.instructions, [](const Instruction& instruction) {
    return !instruction.hidden && std::ranges::count(roles_with_events, instruction.role) > 0;
  });
}

}  // namespace

Detail::Detail(const Program& program, const Launch& launch, std::vector<Count> wanted_blocks)
    : blocks(std::move(wanted_blocks)), block_size(launch.block_size()), variables(std::ssize(program.variables)) {
  std::ranges::sort(blocks);
  blocks.erase(std::ranges::unique(blocks).begin(), blocks.end());
  const Count threads = std::ssize(blocks) * block_size;
  const Count affordable = event_budget_bytes / Count{sizeof(record::Event)} / std::max<Count>(threads, 1);
  wanted_events_per_thread = events_to_want(program.code);
  events_per_thread = std::min(wanted_events_per_thread, affordable);
  headers = ZeroedArray<record::ThreadHeader>(threads);
  values = ZeroedArray<record::FirstValue>(threads * variables);
  events = ZeroedArray<record::Event>(threads * events_per_thread);
}

std::optional<Count> Detail::place_of(Count block) const {
  const auto found = std::ranges::lower_bound(blocks, block);
  if (found == blocks.end() || *found != block) return std::nullopt;
  return (found - blocks.begin()) * block_size;
}

ThreadDetail Detail::at(Count place) const {
  const Count kept = std::min(static_cast<Count>(headers[place].events), events_per_thread);
  return {&headers[place], values.span().subspan(place * variables, variables),
          events.span().subspan(place * events_per_thread, kept)};
}

std::optional<ThreadDetail> Detail::thread(Count number) const {
  const std::optional<Count> place = place_of(number / block_size);
  return place ? std::optional(at(*place + number % block_size)) : std::nullopt;
}

std::vector<Count> block_range(const Launch& launch, Count first, Count threads) {
  std::vector<Count> blocks(std::min(launch.blocks() - first, ceil_div(threads, launch.block_size())));
  std::iota(blocks.begin(), blocks.end(), first);
  return blocks;
}

}  // namespace gridscope
