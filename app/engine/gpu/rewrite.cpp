#include "app/engine/gpu/rewrite.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <set>

#include "kernels/recording.hpp"
#include "kernels/shuffle.hpp"

namespace gridscope::gpu {
namespace {

using record::EventKind;
using record::Wait;

constexpr NumberType predicate_type{NumberType::Kind::predicate, 1};
constexpr NumberType mask_type{NumberType::Kind::untyped, 32};
constexpr NumberType address_type{NumberType::Kind::untyped, 64};

bool joins_lanes(const Instruction& instruction) {
  return instruction.role == Role::collective || instruction.role == Role::active_mask;
}

bool counts_threads(const Instruction& instruction) {
  return instruction.role == Role::barrier && !instruction.operands.empty();
}

record::ShuffleMode mode_of(const Instruction& shuffle) {
  using enum record::ShuffleMode;
  return shuffle.has("up") ? up : shuffle.has("down") ? down : shuffle.has("bfly") ? butterfly : index;
}

/// Scratch: %a, %b, %c and %result hold 64 bits, %value16 and %value32 fewer, and %go is a predicate.
constexpr std::string_view prologue = R"(
.extern .shared .align 16 .b8 gridscope_shared[];
.visible .entry {kernel}(.param .u64 recording, .param .align 8 .b8 arguments[{argument_bytes}])
.maxntid 1024, 1, 1
{{
.local .align 8 .b8 notes[{notes_bytes}];
.local .align 16 .b8 frame[{frame_bytes}];
.reg .b64 %notes, %a, %b, %c, %result, %value64;
.reg .b32 %value32;
.reg .b16 %value16;
.reg .pred %go;
)";

class Rewriter {
 public:
  explicit Rewriter(const Program& program)
      : program_(program),
        code_(program.code),
        lanes_meet_(std::ranges::any_of(code_.instructions, joins_lanes)),
        barriers_count_(std::ranges::any_of(code_.instructions, counts_threads)) {}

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
      translate(instruction, position);
      if (guarded) line("$after{}:", position);
    }
    line("$end:");
    meet(Wait::leaving, 0);
    call("end", {});
    line("$leave:\nret;\n}}");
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

  /// Calls `gridscope_<function>` with the thread's notes and these 64-bit operands.
  void call(std::string_view function, std::vector<std::string> operands, bool has_result = false) {
    operands.insert(operands.begin(), "%notes");
    std::vector<std::string> names;
    line("{{");
    for (const std::string& operand : operands) {
      names.push_back(fmt::format("p{}", names.size()));
      line(".param .b64 {0};\nst.param.b64 [{0}], {1};", names.back(), operand);
    }
    if (has_result) line(".param .b64 answer;");
    line("call {}gridscope_{}, ({});", has_result ? "(answer), " : "", function, fmt::join(names, ", "));
    if (has_result) line("ld.param.b64 %result, [answer];\nsetp.ne.b64 %go, %result, 0;");
    line("}}");
  }

  /// Leaves the lanes that go on together in %result.
  void meet(Wait wait, std::uint32_t position, const std::string& request = "0") {
    if (lanes_meet_) call("meet", {number(wait), number(position), request}, true);
  }

  void begin() {
    const auto frame = std::ranges::find(code_.symbols, record::frame_region, &Symbol::region);
    text_ = fmt::format(prologue, fmt::arg("kernel", rewritten_kernel),
                        fmt::arg("argument_bytes", std::max<Count>(code_.argument_bytes, 1)),
                        fmt::arg("notes_bytes", sizeof(record::ThreadNotes)),
                        fmt::arg("frame_bytes", frame == code_.symbols.end() ? 1 : frame->bytes));
    for (std::size_t i = 0; i < code_.register_bits.size(); ++i) {
      const int bits = code_.register_bits[i];
      line(".reg .{} %r{};", bits == 1 ? "pred" : fmt::format("b{}", bits), i);
    }
    for (std::size_t i = 0; i < program_.conditions.size(); ++i)
      line(".reg .b64 %earlier{0};\nmov.b64 %earlier{0}, 0;", i);
    line("mov.u64 %notes, notes;\ncvta.local.u64 %notes, %notes;");
    line("ld.param.u64 %a, [recording];");
    line("mov.u64 %b, frame;\ncvta.local.u64 %b, %b;");
    line("mov.u64 %c, gridscope_shared;\ncvta.shared.u64 %c, %c;");
    call("begin", {"%a", "%b", "%c"}, true);
    line("@!%go bra $leave;");
  }

  static std::string text_of(const Operand& operand, NumberType type) {
    if (operand.kind == Operand::Kind::none) return "_";
    if (operand.kind == Operand::Kind::special) return std::string(special_registers[operand.value]);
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
      case Role::access: return access(instruction);
      case Role::argument:
        return line("ld.param.{} %r{}, [arguments+{}];", name_of(instruction.type), operands[0].value,
                    instruction.offset);
      case Role::branch:
        if (instruction.target <= position) {
          call("step", {number(instruction.line)}, true);
          line("@!%go bra $end;");
          if (lanes_meet_) call("turn", {number(position), number(instruction.turns_before_yield())});
        }
        return line("bra $at{};", instruction.target);
      case Role::barrier: return barrier(instruction);
      case Role::collective: return collective(instruction, position);
      case Role::active_mask:
        meet(Wait::in_order, position);
        return line("cvt.u32.u64 %r{}, %result;", operands[0].value);
      case Role::print:
        call("print",
             {text_of(operands[1], address_type), text_of(operands[2], address_type), number(instruction.line)}, true);
        return line("cvt.u32.u64 %r{}, %result;", operands[0].value);
      case Role::hint: return;
      case Role::fence: return line("{};", instruction.mnemonic());
      case Role::trap: call("fault", {site, number(instruction.line)}); [[fallthrough]];
      case Role::exit: return line("bra $end;");
      case Role::probe_variable: return call("variable", {site, widen("%a", operands[0], instruction.type)});
      case Role::probe_comparison:
        return call("event", {number(EventKind::comparison), site, widen("%a", operands[1], instruction.type),
                              widen("%b", operands[2], instruction.type), widen("%c", operands[0], predicate_type)});
      case Role::probe_condition:
        call("condition", {site, widen("%a", operands[0], predicate_type), "%earlier" + site});
        return line("add.u64 %earlier{0}, %earlier{0}, 1;", site);
    }
  }

  /// Not `bar.sync`, which needs a warp's threads to arrive together: the recorder's branches part them.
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
    call("event", {number(EventKind::barrier), number(instruction.line), "0", "0", "1"});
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
           {"%result", number(mode_of(instruction)), widen("%b", operands[4], mask_type),
            widen("%c", operands[5], mask_type)},
           true);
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
      call("fault", {number(record::division_by_zero), number(instruction.line)});
      line("mov.b{} {}, -1;\n$divide{}:", bits, operands[0], position);
      text_ += "@%go ";
    }
    line("{} {};", instruction.mnemonic(), fmt::join(operands, ", "));
  }

  void access(const Instruction& instruction) {
    const NumberType type = instruction.type;
    const std::vector<Operand>& operands = instruction.operands;
    const record::Access kind = code_.accesses[instruction.target].access;
    line("add.s64 %a, {}, {};", text_of(operands[1], address_type), instruction.offset);
    call("access", {"%a", number(type.bytes()), number(instruction.alignment), number(kind), number(instruction.line)},
         true);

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
    if (instruction.hidden) return;
    call("event", {number(EventKind::access), number(instruction.target), "%a", value, "%result"});
  }

  const Program& program_;
  const Code& code_;
  bool lanes_meet_;
  bool barriers_count_;
  std::string text_;
};

}  // namespace

std::string rewrite(const Program& program, std::string_view recorder) {
  return std::string(recorder) + Rewriter(program).run();
}

}  // namespace gridscope::gpu
