#include "app/engine/gpu/rewrite.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <cstddef>
#include <set>

#include "kernels/record/recording.hpp"
#include "kernels/record/shuffle.hpp"

namespace gridscope::gpu {
namespace {

using record::EventKind;
using record::SliceArguments;
using record::Wait;

constexpr NumberType predicate_type{NumberType::Kind::predicate, 1};
constexpr NumberType mask_type{NumberType::Kind::untyped, 32};
constexpr NumberType address_type{NumberType::Kind::untyped, 64};

/// With more accesses and conditions than this, pasting the recorder in costs more in loading than it saves.
constexpr std::size_t most_pasted_sites = 48;

bool joins_lanes(const Instruction& instruction) {
  return instruction.role == Role::collective || instruction.role == Role::active_mask;
}

bool counts_threads(const Instruction& instruction) {
  return instruction.role == Role::barrier && !instruction.operands.empty();
}

/// The registers %a, %b, %c, %result, %value16 and %value32, and the predicate %go, are for scratch. The others have
/// their names from kernels/device/recorder.cu. %grid0 to %grid2 stand for gridDim, and %block0 to %block2 for
/// blockIdx.
constexpr std::string_view prologue = R"(
.extern .shared .align 16 .b8 gridscope_shared[];
.visible .entry {kernel}(.param .align 8 .b8 slice[{slice_bytes}], .param .align 8 .b8 arguments[{argument_bytes}])
.maxntid 1024, 1, 1
{{
.local .align 8 .b8 notes[{notes_bytes}];
.local .align 16 .b8 frame[{frame_bytes}];
.reg .b64 %notes, %recording, %state, %thread, %detail, %place, %frame, %shared, %steps, %free_turns, %flops;
.reg .b64 %a, %b, %c, %result, %value64;
.reg .b32 %value32, %grid<3>, %block<3>;
.reg .b16 %value16;
.reg .pred %go;
mov.u64 %notes, notes;
cvta.local.u64 %notes, %notes;
mov.u64 %frame, frame;
cvta.local.u64 %frame, %frame;
mov.u64 %shared, gridscope_shared;
cvta.shared.u64 %shared, %shared;
mov.b64 %state, 0;
mov.b64 %steps, 0;
mov.b64 %free_turns, 0;
mov.b64 %flops, 0;
)";

/// Only the functions that every thread calls are worth pasting in.
enum class Calls : std::uint8_t { common, rare };

class Rewriter {
 public:
  Rewriter(const Program& program, std::span<const IndexAxis> index, Variant variant, const RecorderText& recorder)
      : program_(program),
        recorder_(recorder),
        index_(index),
        detailed_(variant.detailed),
        counts_requests_(variant.counts_requests),
        trusts_bounded_loops_(variant.trusts_bounded_loops),
        code_(program.code),
        pastes_(!detailed_ && code_.accesses.size() + program.conditions.size() <= most_pasted_sites),
        lanes_meet_(counts_requests_ || std::ranges::any_of(code_.instructions, joins_lanes)),
        barriers_count_(std::ranges::any_of(code_.instructions, counts_threads)),
        notes_plain_(notes_plain_accesses(code_)) {}

  std::string run() && {
    begin();
    std::set<std::uint32_t> targets;
    for (const Instruction& instruction : code_.instructions) {
      if (instruction.role == Role::branch) targets.insert(instruction.target);
    }
    for (std::uint32_t position = 0; position < code_.instructions.size(); ++position) {
      if (targets.contains(position)) line("$at{}:", position);
      const Instruction& instruction = code_.instructions[position];
      const bool guarded = instruction.guard.kind != Operand::Kind::none;
      if (guarded)
        line("@{}%r{} bra $after{};", instruction.guard.negated ? "" : "!", instruction.guard.value, position);
      if (counts_requests_ && instruction.flops > 0) line("add.u64 %flops, %flops, {};", instruction.flops);
      translate(instruction, position);
      if (guarded) line("$after{}:", position);
    }
    line("$end:");
    meet(Wait::leaving, 0);
    for (std::size_t i = 0; i < program_.conditions.size(); ++i)
      call("last_outcomes", {"%recording", number(i), "%outcomes" + number(i)});
    if (counts_requests_) call("flops", {"%recording", "%flops"}, {}, Calls::rare);
    if (detailed_) call("header", {"%notes", "%place"});
    call("end", {"%recording", "%state", "%thread", "%notes"});
    line("ret;\n}}");
    return std::move(text_);
  }

 private:
  template <class... Args>
  void line(fmt::format_string<Args...> format, Args&&... args) {
    fmt::format_to(std::back_inserter(text_), format, std::forward<Args>(args)...);
    text_ += '\n';
  }

  template <class T>
  static std::string number(T value) {
    return std::to_string(static_cast<std::uint64_t>(value));
  }

  /// Calls `gridscope_<function>` with these 64-bit operands, and puts the words of its answer into `results`. If the
  /// last is %result, %go says whether that is not 0.
  void call(std::string_view function, const std::vector<std::string>& operands,
            const std::vector<std::string>& results = {}, Calls calls = Calls::common) {
    text_ += calls == Calls::common && pastes_ ? recorder_.pasted(function, operands, results, ++pasted_)
                                               : RecorderText::call(function, operands, results);
    if (!results.empty() && results.back() == "%result") line("setp.ne.b64 %go, %result, 0;");
  }

  bool notes_always_open() const { return detailed_ || lanes_meet_; }

  void open_notes() {
    call("open", {"%notes", "%recording", "%state", "%thread", "%frame", "%shared", detailed_ ? "%detail" : "0"},
         {"%state"}, Calls::rare);
  }

  /// Calls a function that takes the thread's notes first.
  void note(std::string_view function, std::vector<std::string> operands,
            const std::vector<std::string>& results = {}) {
    if (!notes_always_open()) open_notes();
    operands.insert(operands.begin(), "%notes");
    call(function, operands, results, Calls::rare);
  }

  void event(EventKind kind, std::string site, std::string a, std::string b, std::string outcome) {
    if (detailed_) note("event", {number(kind), std::move(site), std::move(a), std::move(b), std::move(outcome)});
  }

  /// Loads a field of the slice's arguments into `into`, and returns that.
  std::string of_slice(const char* into, std::size_t offset, int axis = 0) {
    line("ld.param.u64 {}, [slice+{}];", into, offset + axis * sizeof(Count));
    return into;
  }

  /// Leaves the lanes that go on together in %result.
  void meet(Wait wait, std::uint32_t position, const std::string& request = "0") {
    if (lanes_meet_) note("meet", {number(wait), number(position), request}, {"%result"});
  }

  void begin() {
    text_ = fmt::format(prologue, fmt::arg("kernel", rewritten_kernel), fmt::arg("slice_bytes", sizeof(SliceArguments)),
                        fmt::arg("argument_bytes", std::max<Count>(code_.argument_bytes, 1)),
                        fmt::arg("notes_bytes", sizeof(record::ThreadNotes)),
                        fmt::arg("frame_bytes", std::max<Count>(code_.local_bytes(), 1)));
    for (std::size_t i = 0; i < code_.register_bits.size(); ++i) {
      const int bits = code_.register_bits[i];
      line(".reg .{} %r{};", bits == 1 ? "pred" : fmt::format("b{}", bits), i);
    }
    for (std::size_t i = 0; i < program_.conditions.size(); ++i)
      line(".reg .b64 %outcomes{0};\nmov.b64 %outcomes{0}, 0;", i);
    of_slice("%recording", offsetof(SliceArguments, recording));
    call("number", {"0", of_slice("%a", offsetof(SliceArguments, first_block))}, {"%thread"});
    call("number", {of_slice("%a", offsetof(SliceArguments, first_detail)), "0"}, {"%detail"});
    constexpr std::size_t first = offsetof(SliceArguments, first_block_idx);
    constexpr std::size_t grid = offsetof(SliceArguments, grid);
    call("place",
         {of_slice("%a", first, 0), of_slice("%b", first, 1), of_slice("%c", first, 2), of_slice("%result", grid, 0),
          of_slice("%value64", grid, 1)},
         {"%place"});
    line("mov.b64 {{%block0, %value32}}, %place;\nand.b32 %block1, %value32, 0xffff;\nshr.u32 %block2, %value32, 16;");
    for (int axis = 0; axis < axes; ++axis) line("cvt.u32.u64 %grid{}, {};", axis, of_slice("%a", grid, axis));
    if (notes_always_open()) open_notes();
  }

  static std::string text_of(const Operand& operand, NumberType type) {
    if (operand.kind == Operand::Kind::none) return "_";
    if (operand.kind == Operand::Kind::special) {
      const std::uint64_t axis = operand.value % axes;
      if (operand.value - axis == block_idx_register) return fmt::format("%block{}", axis);
      if (operand.value - axis == grid_dim_register) return fmt::format("%grid{}", axis);
      return std::string(special_registers[operand.value]);
    }
    if (operand.kind == Operand::Kind::reg) return fmt::format("{}%r{}", operand.negated ? "!" : "", operand.value);
    if (!type.is_floating()) return fmt::format("0x{:x}", operand.value);
    return type.bits == 32 ? fmt::format("0f{:08X}", widened(operand.value, type))
                           : fmt::format("0d{:016X}", operand.value);
  }

  /// Puts `source`, read as a `type`, into the 64-bit register `scratch`, and returns that.
  std::string widen(const char* scratch, const std::string& source, NumberType type) {
    line("cvt.{0}64.{0}{1} {2}, {3};", type.is_signed() ? 's' : 'u', type.bits, scratch, source);
    return scratch;
  }

  std::string widen(const char* scratch, const Operand& operand, NumberType type) {
    if (operand.kind == Operand::Kind::constant) return fmt::format("0x{:x}", widened(operand.value, type));
    if (type.bits != 1) return widen(scratch, text_of(operand, type), type);
    line("selp.b64 {}, {}, %r{};", scratch, operand.negated ? "0, 1" : "1, 0", operand.value);
    return scratch;
  }

  void translate(const Instruction& instruction, std::uint32_t position) {
    const std::vector<Operand>& operands = instruction.operands;
    const std::string site = number(instruction.target);
    switch (instruction.role) {
      case Role::compute: return compute(instruction, position);
      case Role::access: return access(instruction, position);
      case Role::argument:
        return line("ld.param.{} %r{}, [arguments+{}];", name_of(instruction.type), operands[0].value,
                    instruction.offset);
      case Role::branch:
        if (instruction.target <= position) turn(instruction, position);
        return line("bra $at{};", instruction.target);
      case Role::barrier: return barrier(instruction);
      case Role::collective: return collective(instruction, position);
      case Role::active_mask:
        meet(Wait::in_order, position);
        return line("cvt.u32.u64 %r{}, %result;", operands[0].value);
      case Role::print:
        note("print",
             {text_of(operands[1], address_type), text_of(operands[2], address_type), number(instruction.line)},
             {"%result"});
        return line("cvt.u32.u64 %r{}, %result;", operands[0].value);
      case Role::probe_real:
      case Role::hint: return;
      case Role::fence: return line("{};", instruction.mnemonic());
      case Role::trap: note("fault", {site, number(instruction.line)}); [[fallthrough]];
      case Role::exit: return line("bra $end;");
      case Role::probe_variable: return variable(instruction);
      case Role::probe_comparison:
        return event(EventKind::comparison, site, widen("%a", operands[1], instruction.type),
                     widen("%b", operands[2], instruction.type), widen("%c", operands[0], predicate_type));
      case Role::probe_condition: {
        const std::string result = widen("%a", operands[0], predicate_type);
        call("condition", {"%recording", "%state", site, result, "%outcomes" + site}, {"%state", "%outcomes" + site});
        return event(EventKind::condition, site, "0", "0", result);
      }
    }
  }

  void variable(const Instruction& probe) {
    const std::string value = widen("%a", probe.operands[0], probe.type);
    for (std::size_t axis = 0; axis < index_.size(); ++axis) {
      if (index_[axis].variable == probe.target)
        call("index", {"%recording", "%state", number(axis), value}, {"%state"});
    }
    if (detailed_) note("variable", {number(probe.target), value});
  }

  /// Writes the code that goes ahead of a branch that closes a loop.
  void turn(const Instruction& branch, std::uint32_t position) {
    const bool is_trusted = branch.loop == Loop::bounded && trusts_bounded_loops_;
    if (is_trusted) line("mov.b64 %steps, 0;");
    // The recorder still gets a count of turns that have no limit, as it looks for a stop at every 256th.
    const bool is_free = is_trusted || branch.loop == Loop::recursion;
    const std::string count = is_free ? "%free_turns" : "%steps";
    line("add.u64 {0}, {0}, 1;", count);
    if (is_free) line("and.b64 {0}, {0}, 255;", count);
    call("step", {"%recording", count}, {"%result"});
    line("@%go bra $turn{};", position);
    note("fault", {number(record::step_limit), number(branch.line)});
    line("bra $end;\n$turn{}:", position);
    if (lanes_meet_) note("turn", {number(position), number(branch.turns_before_yield())});
  }

  /// `bar.sync` cannot be used. It needs a warp's threads to arrive together, and the recorder's branches part them.
  void barrier(const Instruction& instruction) {
    meet(Wait::at_barrier, 0);
    if (counts_threads(instruction)) {
      line("barrier.red.popc.u32 %r{}, 0, %r{};", instruction.operands[0].value, instruction.operands[1].value);
    } else if (barriers_count_) {
      // PTX leaves open what happens if some threads wait at a barrier that counts and some at one that does not.
      line("mov.pred %go, 0;\nbarrier.red.popc.u32 %value32, 0, %go;");
    } else {
      line("barrier.sync 0;");
    }
    event(EventKind::barrier, number(instruction.line), "0", "0", "1");
  }

  /// The instruction itself gets, in place of the kernel's mask, the lanes that are known to come.
  void collective(const Instruction& instruction, std::uint32_t position) {
    const std::vector<Operand>& operands = instruction.operands;
    line("or.b64 %a, {}, {};", widen("%a", operands[2], mask_type), Count{instruction.target} << mask_type.bits);
    meet(Wait::for_lanes, position, "%a");
    line("cvt.u32.u64 %value32, %result;");
    const bool shuffles = instruction.opcode == "shfl" && operands[0].kind == Operand::Kind::reg;
    if (shuffles) {
      call("has_source",
           {"%result", number(shuffle_mode_of(instruction)), widen("%b", operands[4], mask_type),
            widen("%c", operands[5], mask_type)},
           {"%result"});
    }
    std::string text;
    if (instruction.opcode != "bar") {
      const bool paired = operands[1].kind != Operand::Kind::none;
      text = text_of(operands[0], mask_type) + (paired ? "|" + text_of(operands[1], predicate_type) : "") + ", ";
    }
    for (std::size_t i = 3; i < operands.size(); ++i) text += text_of(operands[i], instruction.type) + ", ";
    line("{} {}%value32;", instruction.mnemonic(), text);
    if (shuffles) line("@!%go mov.b32 %r{}, 0;", operands[0].value);
  }

  void compute(const Instruction& instruction, std::uint32_t position) {
    std::vector<std::string> operands;
    operands.reserve(instruction.operands.size());
    const NumberType constants = instruction.opcode == "cvt" ? instruction.source_type : instruction.type;
    for (const Operand& operand : instruction.operands) operands.push_back(text_of(operand, constants));
    const int bits = instruction.type.bits;
    if (instruction.divides_integers()) {
      line("setp.ne.b{} %go, {}, 0;\n@%go bra $divide{};", bits, operands[2], position);
      note("fault", {number(record::division_by_zero), number(instruction.line)});
      line("mov.b{} {}, -1;\n$divide{}:", bits, operands[0], position);
      text_ += "@%go ";
    }
    line("{} {};", instruction.mnemonic(), fmt::join(operands, ", "));
  }

  void access(const Instruction& instruction, std::uint32_t position) {
    const NumberType type = instruction.type;
    const std::vector<Operand>& operands = instruction.operands;
    const AccessSite& site = code_.accesses[instruction.target];
    const record::Access kind = site.access;
    if (counts_requests_ && site.operation) {
      // The lanes that go on together are those that the CPU engine runs together.
      meet(Wait::in_order, position);
      line("add.s64 %a, {}, {};", text_of(operands[1], address_type), instruction.offset + site.to_start);
      call("request",
           {"%recording", "%thread", "%result", number(*site.operation), "%a",
            number(code_.operations[*site.operation].bytes)},
           {}, Calls::rare);
    }
    line("add.s64 %a, {}, {};", text_of(operands[1], address_type), instruction.offset);
    const std::string bytes = number(type.bytes());
    const std::string alignment = number(instruction.alignment);
    call("access", {"%recording", "%state", "%thread", "%frame", "%shared", "%a", bytes, alignment, number(kind)},
         {"%state", "%result"});
    if (notes_plain_ && !instruction.is_atomic_for_grid()) call("plain_access", {"%recording", "%a"});
    line("@%go bra $allowed{};", position);
    note("block", {"%a", bytes, alignment, number(kind), number(instruction.line)});
    line("$allowed{}:", position);

    std::string value;
    if (kind == record::Access::write) {
      line("@%go {} [%result], {};", instruction.mnemonic(), text_of(operands[2], type));
      value = widen("%b", operands[2], type);
    } else {
      const bool kept = operands[0].kind == Operand::Kind::reg;
      const int bits = kept ? code_.register_bits[operands[0].value] : std::max(type.bits, 16);
      std::string extra;
      for (std::size_t i = 2; i < operands.size(); ++i) extra += ", " + text_of(operands[i], type);
      line("mov.b{0} %value{0}, 0;\n@%go {1} %value{0}, [%result]{2};", bits, instruction.mnemonic(), extra);
      if (kept) line("mov.b{0} %r{1}, %value{0};", bits, operands[0].value);
      value = widen("%b", fmt::format("%value{}", bits), type);
    }
    if (!instruction.hidden) event(EventKind::access, number(instruction.target), "%a", value, "%result");
  }

  const Program& program_;
  const RecorderText& recorder_;
  std::span<const IndexAxis> index_;
  bool detailed_;
  bool counts_requests_;
  bool trusts_bounded_loops_;
  const Code& code_;
  bool pastes_;
  int pasted_ = 0;
  bool lanes_meet_;
  bool barriers_count_;
  bool notes_plain_;
  std::string text_;
};

}  // namespace

bool notes_plain_accesses(const Code& code) {
  return std::ranges::any_of(code.instructions, &Instruction::is_atomic_for_grid);
}

std::string rewrite(const Program& program, std::span<const IndexAxis> index, Variant variant,
                    const RecorderText& recorder) {
  return recorder.module() + Rewriter(program, index, variant, recorder).run();
}

}  // namespace gridscope::gpu
