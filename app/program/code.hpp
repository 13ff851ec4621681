#pragma once

// Both engines take a kernel as one list of instructions. Calls are inlined, registers are numbered, symbols are turned
// into addresses, and a probe stands wherever something is to be recorded.

#include <algorithm>
#include <array>
#include <cstdint>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "app/base/dim3.hpp"
#include "app/program/number_type.hpp"
#include "kernels/record/record.hpp"
#include "kernels/record/shuffle.hpp"

namespace gridscope {

/// An instruction's role says how the engines treat it. Most only compute a register from other registers.
enum class Role : std::uint8_t {
  compute,
  /// The operand is the result. `offset` counts into the kernel's arguments.
  argument,
  /// The operands are the result (or none), the address, and the values to store. `offset` is added to the address.
  access,
  branch,
  /// A counting barrier has two operands: the number of threads whose predicate holds, and this thread's predicate.
  barrier,
  /// This is a shuffle, a vote, a match or `__syncwarp`. The operands are the result and the predicate result (each may
  /// be none), the mask of lanes, and the sources. Lanes meet if their masks and `target`s are equal, even at different
  /// instructions.
  collective,
  /// The operand is the result.
  active_mask,
  /// The operands are printf's result, the address of the format, and the address of the arguments.
  print,
  fence,
  /// A hint changes no result, so it never reaches an engine.
  hint,
  /// A trap ends the thread with the fault whose slot is `target`.
  trap,
  exit,
  /// The probes come last. This one has the variable's value as its operand.
  probe_variable,
  /// This probes a floating-point variable, which only stepping needs.
  probe_real,
  /// The operands are the result and the two sides.
  probe_comparison,
  /// The operand is a predicate that is true when the condition is.
  probe_condition,
};

/// These are PTX's read-only registers. The x, y and z of one vector follow each other.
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
/// This register and all after it tell the time.
inline constexpr int first_clock_register = 22;

struct Operand {
  enum class Kind : std::uint8_t { none, reg, constant, special };
  Kind kind = Kind::none;
  /// The value is the register's number, the constant's bits, or a position in `special_registers`.
  std::uint64_t value = 0;
  /// Only a predicate can be negated.
  bool negated = false;

  bool is_clock() const { return kind == Kind::special && value >= first_clock_register; }
};

/// A branch that goes backward closes one of these.
enum class Loop : std::uint8_t {
  open,
  /// A counter moves toward a fixed bound, in this loop and in all around it. So the loop ends.
  bounded,
  /// Only another thread can end the loop.
  spin,
  /// The branch is a recursive call or its return, which the stack limits.
  recursion,
};

inline constexpr int turns_between_polls = 32;

struct Instruction {
  Role role = Role::compute;
  /// The opcode is PTX's. Until the code is expanded, a `mov` with braces is `pack` or `unpack`.
  std::string opcode;
  /// Modifiers stand between the opcode and the types: `lo`, `rn`, `lt`.
  std::vector<std::string> modifiers;
  NumberType type;
  /// Only a few opcodes, such as `cvt`, have a second type.
  NumberType source_type;
  std::vector<Operand> operands;
  Operand guard;
  Count offset = 0;
  Count alignment = 1;
  /// A branch goes to this instruction. A probe or an access has this position in the program's list of its kind.
  std::uint32_t target = 0;
  /// The line is in the user's source. Library code is charged to the line that calls it.
  int line = 0;
  /// The compiler added a hidden access to pass arguments, so it makes no event.
  bool hidden = false;
  /// The branch closes a loop that looks like a wait for another thread.
  bool polls = false;
  Loop loop = Loop::open;
  /// The load counts as atomic: it polls a volatile flag, or gives atomicCAS its first guess.
  bool acts_as_atomic = false;
  /// The store lays out an argument of printf.
  bool printed = false;
  /// The move stands for a variable that is declared without a value.
  bool unset = false;
  bool in_library = false;
  /// The instruction stands for this many floating-point additions and multiplications of the source.
  int flops = 0;

  bool has(std::string_view modifier) const { return std::ranges::count(modifiers, modifier) > 0; }
  bool is_probe() const { return role >= Role::probe_variable; }
  bool divides_integers() const { return (opcode == "div" || opcode == "rem") && !type.is_floating(); }
  bool reads_clock() const { return std::ranges::any_of(operands, &Operand::is_clock); }
  /// The loop that this branch closes may be waiting for other threads, so it lets them run after this many turns.
  int turns_before_yield() const { return polls ? turns_between_polls : 4096; }
  /// The instruction writes this many of its first operands, and reads the rest.
  std::size_t results() const;
  bool is_atomic() const {
    return opcode == "atom" || acts_as_atomic || has("relaxed") || has("acquire") || has("release");
  }
  bool is_atomic_for_grid() const { return opcode == "atom" && !has("cta"); }
  bool releases() const { return role == Role::fence || has("release") || has("acq_rel"); }
  /// Returns text such as `mul.lo.s32`.
  std::string mnemonic() const;
};

/// Calls `visit` with each register operand that the instruction reads, its guard among them.
void for_each_source(auto& instruction, const auto& visit) {
  for (auto& operand : std::span(instruction.operands).subspan(instruction.results())) {
    if (operand.kind == Operand::Kind::reg) visit(operand);
  }
  if (instruction.guard.kind == Operand::Kind::reg) visit(instruction.guard);
}

/// Calls `visit` with the number of each register that the instruction writes.
void for_each_result(const Instruction& instruction, const auto& visit) {
  for (const Operand& operand : std::span(instruction.operands).first(instruction.results())) {
    if (operand.kind == Operand::Kind::reg) visit(operand.value);
  }
}

record::ShuffleMode shuffle_mode_of(const Instruction& shuffle);

struct AccessSite {
  int line;
  record::Access access;
  NumberType type;
  /// This is a position in `Code::operations`. The later parts of a vector have none, as they make no request.
  std::optional<std::uint32_t> operation;
  /// The vector's address is this many bytes from this part's.
  int to_start = 0;
};

/// An operation is a load, store or atomic in the source. All parts of a vector, and all inlined copies, share one.
struct Operation {
  int line;
  record::Access access;
  int bytes;
};

/// A symbol is memory that the module itself declares.
struct Symbol {
  std::string name;
  record::Region region;
  record::Space space;
  /// The size is 0 for `extern __shared__`, which the launch sizes.
  Count bytes;
  std::vector<std::byte> initial;
};

struct Code {
  std::vector<Instruction> instructions;
  /// A predicate has 1 bit.
  std::vector<int> register_bits;
  std::vector<AccessSite> accesses;
  std::vector<Operation> operations;
  /// The list has only the symbols that the kernel uses, and its local memory.
  std::vector<Symbol> symbols;
  /// Each PTX parameter starts at its offset in the arguments.
  std::vector<Count> argument_offsets;
  Count argument_bytes = 0;
  /// `__launch_bounds__` allows a block this many threads. It is 0 for a kernel without bounds.
  Count most_threads = 0;

  /// Some path through the code may read a variable before it is set.
  bool may_read_unset = false;
  /// The values in memory may change where threads go, what they touch or print, or whether they fault.
  bool is_steered_by_data = true;

  bool has_loops() const;
  bool has(Role role) const { return std::ranges::count(instructions, role, &Instruction::role) > 0; }
  /// Returns whether a thread may wait for one of another block.
  bool spins() const { return std::ranges::count(instructions, Loop::spin, &Instruction::loop) > 0; }
  /// Returns whether anything but a barrier can put two threads' accesses in order.
  bool releases() const { return std::ranges::any_of(instructions, &Instruction::releases); }
  /// Each thread needs this much for its frame, its own arrays and its stack.
  Count local_bytes() const;
  static Count local_room_for(Count bytes) { return ceil_div(bytes, 16) * 16; }
};

}  // namespace gridscope
