#include "app/engine/cpu/collectives.hpp"

#include "app/compile/opcodes.hpp"

namespace gridscope::cpu {
namespace {

constexpr int lane_bits = record::warp_size - 1;

enum class Direction : std::uint8_t { up, down, butterfly, index };

/// `c` holds the bits of a lane's number that name its segment of the warp, and below those the bound within it.
template <Direction Way>
Answer shuffle(const Meeting& meeting) {
  const int lane = meeting.lane;
  const int amount = static_cast<int>(meeting.b & lane_bits);
  const int segment_bits = static_cast<int>(meeting.c >> 8 & lane_bits);
  const int first = lane & segment_bits;
  const int bound = first | (static_cast<int>(meeting.c & lane_bits) & ~segment_bits);
  const int source = Way == Direction::up          ? lane - amount
                     : Way == Direction::down      ? lane + amount
                     : Way == Direction::butterfly ? lane ^ amount
                                                   : first | (amount & ~segment_bits);
  const bool inside = Way == Direction::up ? source >= bound : source <= bound;
  return {meeting.values[inside ? source : lane], inside};
}

LaneMask lanes_with(const Meeting& meeting, std::uint64_t value) {
  LaneMask found = 0;
  for_each_lane(meeting.lanes, [&](int lane) { found |= meeting.values[lane] == value ? lane_bit(lane) : 0; });
  return found;
}

LaneMask ayes(const Meeting& meeting) { return lanes_with(meeting, 1); }
LaneMask alike(const Meeting& meeting) { return lanes_with(meeting, meeting.values[meeting.lane]); }

Answer match_all(const Meeting& meeting) {
  return alike(meeting) == meeting.lanes ? Answer{meeting.lanes, true} : Answer{0, false};
}

struct Row {
  std::string_view opcode;
  std::string_view mode;
  Collective collective;
};

constexpr auto table = std::to_array<Row>({
    {"bar", "warp", nullptr},
    {"shfl", "up", shuffle<Direction::up>},
    {"shfl", "down", shuffle<Direction::down>},
    {"shfl", "bfly", shuffle<Direction::butterfly>},
    {"shfl", "idx", shuffle<Direction::index>},
    {"vote", "ballot", [](const Meeting& meeting) { return Answer{ayes(meeting)}; }},
    {"vote", "all", [](const Meeting& meeting) { return Answer{to_bits(ayes(meeting) == meeting.lanes)}; }},
    {"vote", "any", [](const Meeting& meeting) { return Answer{to_bits(ayes(meeting) != 0)}; }},
    {"vote", "uni", [](const Meeting& meeting) { return Answer{to_bits(alike(meeting) == meeting.lanes)}; }},
    {"match", "any", [](const Meeting& meeting) { return Answer{alike(meeting)}; }},
    {"match", "all", match_all},
});

}  // namespace

Collective collective_for(const Instruction& instruction) {
  const auto* row = std::ranges::find_if(
      table, [&](const Row& each) { return instruction.opcode == each.opcode && instruction.has(each.mode); });
  if (row == table.end()) throw_unsupported(instruction);
  return row->collective;
}

}  // namespace gridscope::cpu
