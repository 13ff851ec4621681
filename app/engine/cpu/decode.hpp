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
#include "app/engine/cpu/instructions/vectors.hpp"
#include "app/trace/launch.hpp"

namespace gridscope::cpu {

/// A plain run takes the code as it is, and each lane by itself. A tuned one must leave the same record. For stepping,
/// the code also keeps the probes of floating-point variables.
enum class Pace : std::uint8_t { tuned, plain, stepping };

using RegisterIndex = std::uint32_t;
/// An operand that is absent has this slot.
inline constexpr RegisterIndex sink_slot = 0;

/// An update takes the old value and the operands, and returns the new value.
using AtomicUpdate = std::uint64_t (*)(NumberType type, std::uint64_t old, std::uint64_t a, std::uint64_t b);

struct WarpAccess;
using Perform = void (*)(const WarpAccess&);

/// A plain step only computes, with no guard or special case.
struct PlainStep {
  VectorCompute vector_compute;
  /// These are the slots of the result and the first three sources.
  std::array<RegisterIndex, 4> slots;
  /// This is the position of the whole step.
  std::uint32_t position;
  /// The result may be written in all lanes, as those that are elsewhere do not need theirs.
  bool is_temporary;
};

/// A warp without detail takes a run of plain steps in one go, and leaves out the probes that it has no use for.
struct PlainRun {
  /// These are positions in the list of plain steps.
  std::uint32_t begin = 0;
  std::uint32_t end = 0;
  /// The warp goes on at this position, which is 0 where no run starts.
  std::uint32_t next = 0;
  int flops = 0;
};

struct Step {
  PlainRun plain;
  Compute compute = nullptr;
  /// This does the same, and is null for the rarer instructions.
  VectorCompute vector_compute = nullptr;
  /// These are the slots of the instruction's operands, in order. An absent one is a slot that nothing reads.
  std::array<RegisterIndex, 6> slots{};
  std::optional<RegisterIndex> guard;
  /// The step before is a condition's probe, which has just looked at the same predicate.
  bool guard_was_probed = false;
  bool divides_integers = false;
  /// The step is a branch forward, past a barrier.
  bool skips_barrier = false;
  /// Some probes are of use only to a warp with detail.
  bool only_for_detail = false;
  record::Access access = record::Access::none;
  bool is_atomic_for_grid = false;
  Perform perform = nullptr;
  /// An access has this position among the code's accesses.
  std::uint32_t footprint = 0;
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
  std::vector<PlainStep> plain_steps;
  std::uint32_t footprints = 0;
  /// This is what each slot holds at the start.
  std::vector<std::uint64_t> initial;
  /// These are the slots of those `special_registers` that the code reads.
  std::array<std::optional<RegisterIndex>, special_registers.size()> special;
};

Decoded decode(const Code& code, const Launch& launch, Pace pace);

}  // namespace gridscope::cpu
