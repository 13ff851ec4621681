#include "app/compile/opcodes.hpp"

#include <ranges>

#include "app/base/error.hpp"

namespace gridscope {
namespace {

struct Opcode {
  std::string_view name;
  std::size_t operands;
  /// The modifiers that it may have, each between dots.
  std::string_view modifiers{};
  Role role = Role::compute;
};

constexpr std::string_view load_or_store = ".param.global.shared.local.const.volatile.nc.v2.v4.ca.cg.cs.lu.cv.wb.wt.";
constexpr std::string_view atomic = ".global.shared.relaxed.cta.gpu.sys.add.and.or.xor.min.max.inc.dec.exch.cas.";

constexpr auto opcodes = std::to_array<Opcode>({
    {"mov", 2},
    {"cvta", 2, ".to.global.shared.local.const."},
    {"cvt", 2, ".rn.rni.rzi.rmi.rpi."},
    {"add", 3, ".rn."},
    {"sub", 3, ".rn."},
    {"mul", 3, ".rn.lo.hi.wide."},
    {"mad", 4, ".lo.wide."},
    {"fma", 4, ".rn."},
    {"div", 3, ".rn."},
    {"rem", 3},
    {"sqrt", 2, ".rn."},
    {"abs", 2},
    {"neg", 2},
    {"min", 3},
    {"max", 3},
    {"copysign", 3},
    {"and", 3},
    {"or", 3},
    {"xor", 3},
    {"not", 2},
    {"shl", 3},
    {"shr", 3},
    {"bfi", 5},
    {"setp", 3, ".eq.ne.lt.le.gt.ge.lo.ls.hi.hs.equ.neu.ltu.leu.gtu.geu.num.nan."},
    {"selp", 4},
    {"ld", 2, load_or_store, Role::access},
    {"st", 2, load_or_store, Role::access},
    {"atom", 3, atomic, Role::access},
    {"atom", 4, atomic, Role::access},
    {"bra", 1, ".uni.", Role::branch},
    {"bar", 1, ".sync.", Role::barrier},
    {"barrier", 1, ".sync.aligned.", Role::barrier},
    {"membar", 0, ".cta.gl.sys.", Role::fence},
    {"trap", 0, "", Role::trap},
    {"exit", 0, "", Role::exit},
    {variable_probe, 2, "", Role::probe_variable},
    {comparison_probe, 4, "", Role::probe_comparison},
    {condition_probe, 2, "", Role::probe_condition},
});

}  // namespace

void throw_unsupported(std::string_view what, int line) {
  throw Error("{} needs {}, which gridscope cannot run.", line == 0 ? "The kernel" : fmt::format("Line {}", line),
              what);
}

Instruction instruction_named(std::string_view mnemonic, std::size_t operand_count, int line) {
  Instruction instruction{.line = line};
  for (const auto piece : std::views::split(mnemonic, '.')) {
    const std::string_view word(piece.begin(), piece.end());
    if (instruction.opcode.empty()) {
      instruction.opcode = word;
    } else if (const std::optional<NumberType> type = number_type_named(word)) {
      (instruction.type.bits == 0 ? instruction.type : instruction.source_type) = *type;
    } else {
      instruction.modifiers.emplace_back(word);
    }
  }
  const auto* known = std::ranges::find_if(opcodes, [&](const Opcode& opcode) {
    return opcode.name == instruction.opcode && opcode.operands == operand_count &&
           std::ranges::all_of(instruction.modifiers, [&](const std::string& modifier) {
             return opcode.modifiers.find("." + modifier + ".") != std::string_view::npos;
           });
  });
  const bool needs_type = known != opcodes.end() && (known->role == Role::compute || known->role == Role::access);
  if (known == opcodes.end() || (needs_type && instruction.type.bits == 0) ||
      (instruction.opcode == "cvt") != (instruction.source_type.bits != 0)) {
    throw_unsupported(fmt::format("the PTX instruction {}", mnemonic), line);
  }
  instruction.role = known->role;
  return instruction;
}

}  // namespace gridscope
