#pragma once

// Decoding prepares the code for one launch. Afterwards every operand is a slot of a warp's register file, constants
// and arguments too.

#include <array>
#include <cstdint>
#include <optional>
#include <vector>

#include "app/engine/cpu/instructions/collectives.hpp"
#include "app/engine/cpu/instructions/compute.hpp"
#include "app/engine/cpu/instructions/real_modes.hpp"
#include "app/trace/launch.hpp"

namespace gridscope::cpu {

enum class Purpose : std::uint8_t { recording, stepping };

using RegisterIndex = std::uint32_t;
/// An operand that is absent has this slot.
inline constexpr RegisterIndex sink_slot = 0;

/// An update takes the old value and the operands, and returns the new value.
using AtomicUpdate = std::uint64_t (*)(NumberType type, std::uint64_t old, std::uint64_t a, std::uint64_t b);

struct WarpAccess;
using Perform = void (*)(const WarpAccess&);

struct Step {
  Compute compute = nullptr;
  /// These are the slots of the instruction's operands, in order. An absent one is a slot that nothing reads.
  std::array<RegisterIndex, 6> slots{};
  /// This says how many steps from this one on only compute, with no guard or special case, and no branch into their
  /// midst.
  std::uint32_t plain_steps = 0;
  /// This is the sum of those steps' flops.
  int plain_flops = 0;
  std::optional<RegisterIndex> guard;
  bool divides_integers = false;
  /// The step is a branch forward, past a barrier.
  bool skips_barrier = false;
  /// Some probes are of use only to a warp with detail.
  bool only_for_detail = false;
  record::Access access = record::Access::none;
  Perform perform = nullptr;
  /// An access that makes a request has an operation, a size, and an offset from its address to the request's start.
  std::uint32_t operation = 0;
  int request_bytes = 0;
  Count request_offset = 0;
  Instruction instruction;
  std::optional<RealModes> modes;
  AtomicUpdate update = nullptr;
  Collective collective = nullptr;
};

struct Decoded {
  /// A branch's target is a position here.
  std::vector<Step> steps;
  /// This is what each slot holds at the start.
  std::vector<std::uint64_t> initial;
  /// These are the slots of those `special_registers` that the code reads.
  std::array<std::optional<RegisterIndex>, special_registers.size()> special;
};

/// For stepping, the code keeps every line's instructions and every variable's probes, which is slower.
Decoded decode(const Code& code, const Launch& launch, Purpose purpose = Purpose::recording);

}  // namespace gridscope::cpu
