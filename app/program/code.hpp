#pragma once

// A kernel as both engines take it: one list of instructions, with calls inlined, registers numbered, symbols turned
// into addresses, and probes where something is to be recorded.

#include <algorithm>
#include <array>
#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include "app/base/dim3.hpp"
#include "app/program/number_type.hpp"
#include "kernels/record/record.hpp"

namespace gridscope {

/// The instructions that the engines treat specially. All the others only compute a register from registers.
enum class Role : std::uint8_t {
  compute,
  /// Operands: the result. `offset` is into the kernel's arguments.
  argument,
  /// Operands: the result or none, the address, then the values to store. `offset` is added to the address.
  access,
  branch,
  /// Operands: none, or the number of threads whose predicate holds, then this thread's predicate.
  barrier,
  /// A shuffle, a vote, a match or `__syncwarp`. Operands: the result and the predicate result, each or none, the mask
  /// of lanes, then the sources. Lanes meet if their masks and `target`s are equal, even at different instructions.
  collective,
  /// Operands: the result.
  active_mask,
  /// Operands: printf's result, the address of the format, the address of the arguments.
  print,
  fence,
  /// Changes no result, so it never reaches an engine.
  hint,
  /// Ends the thread with the fault whose slot is `target`.
  trap,
  exit,
  /// Operands: the value.
  probe_variable,
  /// The same for a floating-point variable, which only stepping has a use for.
  probe_real,
  /// Operands: the result, then the two sides.
  probe_comparison,
  /// Operands: a predicate that is true when the condition is.
  probe_condition,
};

/// PTX's names for the registers that a thread can only read. Those of its place come three in a row, x first.
inline constexpr auto special_registers = std::to_array<std::string_view>(
    {"%tid.x",       "%tid.y",       "%tid.z",       "%ctaid.x",     "%ctaid.y",  "%ctaid.z", "%ntid.x",
     "%ntid.y",      "%ntid.z",      "%nctaid.x",    "%nctaid.y",    "%nctaid.z", "%laneid",  "%lanemask_eq",
     "%lanemask_lt", "%lanemask_le", "%lanemask_gt", "%lanemask_ge", "%warpid",   "%nwarpid", "%smid",
     "%nsmid",       "%clock",       "%clock64",     "%globaltimer"});
inline constexpr int thread_idx_register = 0;
inline constexpr int block_idx_register = 3;
inline constexpr int block_dim_register = 6;
inline constexpr int grid_dim_register = 9;
inline constexpr int lane_register = 12;
inline constexpr int warp_register = 18;
inline constexpr int warp_count_register = 19;
inline constexpr int sm_count_register = 21;
/// It and all after it tell the time.
inline constexpr int first_clock_register = 22;

struct Operand {
  enum class Kind : std::uint8_t { none, reg, constant, special };
  Kind kind = Kind::none;
  /// The register's number, the constant's bits, or a position in `special_registers`.
  std::uint64_t value = 0;
  /// For a predicate.
  bool negated = false;
};

struct Instruction {
  Role role = Role::compute;
  /// PTX's opcode. Until the code is expanded, a `mov` with braces is `pack` or `unpack`.
  std::string opcode;
  /// What stands between the opcode and the types: `lo`, `rn`, `lt`.
  std::vector<std::string> modifiers;
  NumberType type;
  /// Only a few opcodes, such as `cvt`, have a second type.
  NumberType source_type;
  std::vector<Operand> operands;
  Operand guard;
  Count offset = 0;
  Count alignment = 1;
  /// For a branch, the instruction that it goes to. For a probe or an access, its place in the program's list of those.
  std::uint32_t target = 0;
  /// In the user's source. Library code is charged to the line that calls it.
  int line = 0;
  /// An access that the compiler added to pass arguments, which makes no event.
  bool hidden = false;
  /// A branch that closes a loop which looks like a wait for another thread.
  bool polls = false;

  bool has(std::string_view modifier) const { return std::ranges::count(modifiers, modifier) > 0; }
  bool divides_integers() const { return (opcode == "div" || opcode == "rem") && !type.is_floating(); }
  /// How many turns the loop that this branch closes gets before other threads have theirs, as it may wait for them.
  int turns_before_yield() const { return polls ? 32 : 4096; }
  /// `mul.lo.s32`
  std::string mnemonic() const;
};

struct AccessSite {
  int line;
  record::Access access;
  NumberType type;
  /// A position in `Code::operations`. Empty for the later parts of a vector, which make no request of their own.
  std::optional<std::uint32_t> operation;
  /// From this part's address to the vector's.
  int to_start = 0;
};

/// A load, store or atomic as it stands in the source: one for all parts of a vector and all inlined copies.
struct Operation {
  int line;
  record::Access access;
  int bytes;
};

/// Memory that the module itself declares.
struct Symbol {
  std::string name;
  record::Region region;
  record::Space space;
  /// 0 for `extern __shared__`, which the launch sizes.
  Count bytes;
  std::vector<std::byte> initial;
};

struct Code {
  std::vector<Instruction> instructions;
  /// The width of each register; 1 for a predicate.
  std::vector<int> register_bits;
  std::vector<AccessSite> accesses;
  std::vector<Operation> operations;
  /// Those that the kernel uses, its local memory included.
  std::vector<Symbol> symbols;
  /// Where each PTX parameter starts in the arguments.
  std::vector<Count> argument_offsets;
  Count argument_bytes = 0;
  /// In a block, by `__launch_bounds__`; 0 without.
  Count most_threads = 0;

  bool has_loops() const;
};

}  // namespace gridscope
