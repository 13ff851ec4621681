#include "app/engine/cpu/instructions/collectives.hpp"

#include "app/program/opcodes.hpp"
#include "kernels/record/shuffle.hpp"

namespace gridscope::cpu {
namespace {

using record::ShuffleMode;

template <ShuffleMode Mode>
Answer shuffle(const Meeting& meeting) {
  const record::ShuffleSource source = record::shuffle_source(Mode, meeting.lane, meeting.b, meeting.c);
  return {meeting.values[source.lane], source.inside};
}

LaneMask lanes_with(const Meeting& meeting, std::uint64_t value) {
  LaneMask found = 0;
  for_each_lane(meeting.lanes, [&](int lane) { found |= meeting.values[lane] == value ? lane_bit(lane) : 0; });
  return found;
}

LaneMask true_lanes(const Meeting& meeting) { return lanes_with(meeting, 1); }
LaneMask alike(const Meeting& meeting) { return lanes_with(meeting, meeting.values[meeting.lane]); }

Answer match_all(const Meeting& meeting) {
  return alike(meeting) == meeting.lanes ? Answer{meeting.lanes, true} : Answer{0, false};
}

struct CollectiveRow {
  std::string_view opcode;
  std::string_view mode;
  Collective collective;
};

constexpr auto collective_table = std::to_array<CollectiveRow>({
    {"bar", "warp", nullptr},
    {"shfl", "up", shuffle<ShuffleMode::up>},
    {"shfl", "down", shuffle<ShuffleMode::down>},
    {"shfl", "bfly", shuffle<ShuffleMode::butterfly>},
    {"shfl", "idx", shuffle<ShuffleMode::index>},
    {"vote", "ballot", [](const Meeting& meeting) { return Answer{true_lanes(meeting)}; }},
    {"vote", "all", [](const Meeting& meeting) { return Answer{to_bits(true_lanes(meeting) == meeting.lanes)}; }},
    {"vote", "any", [](const Meeting& meeting) { return Answer{to_bits(true_lanes(meeting) != 0)}; }},
    {"vote", "uni", [](const Meeting& meeting) { return Answer{to_bits(alike(meeting) == meeting.lanes)}; }},
    {"match", "any", [](const Meeting& meeting) { return Answer{alike(meeting)}; }},
    {"match", "all", match_all},
});

}  // namespace

Collective collective_for(const Instruction& instruction) {
  const auto* row = std::ranges::find_if(collective_table, [&](const CollectiveRow& each) {
    return instruction.opcode == each.opcode && instruction.has(each.mode);
  });
  if (row == collective_table.end()) throw_unsupported(instruction);
  return row->collective;
}

}  // namespace gridscope::cpu
