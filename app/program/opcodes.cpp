#include "app/program/opcodes.hpp"

#include <ranges>
#include <utility>

#include "app/base/error.hpp"

namespace gridscope {
namespace {

struct Opcode {
  std::string_view name;
  std::size_t operands;
  /// The opcode may have these modifiers, each of which stands between dots.
  std::string_view modifiers{};
  Role role = Role::compute;
  int types = 1;
};

constexpr std::string_view load_or_store =
    ".param.global.shared.local.const.volatile.relaxed.acquire.release.cta.gpu.sys.nc.v2.v4.ca.cg.cs.lu.cv.wb.wt.";
constexpr std::string_view atomic =
    ".global.shared.relaxed.acquire.release.acq_rel.cta.gpu.sys.add.and.or.xor.min.max.inc.dec.exch.cas.noftz.";
constexpr std::string_view sum = ".rn.rz.rm.rp.ftz.sat.cc.";
constexpr std::string_view root_or_quotient = ".rn.rz.rm.rp.ftz.approx.full.";
constexpr std::string_view approximation = ".approx.ftz.";
constexpr std::string_view comparison =
    ".eq.ne.lt.le.gt.ge.lo.ls.hi.hs.equ.neu.ltu.leu.gtu.geu.num.nan.ftz.and.or.xor.";

constexpr auto opcodes = std::to_array<Opcode>({
    {"mov", 2},
    {"cvta", 2, ".to.global.shared.local.const.param."},
    {"isspacep", 2, ".global.shared.local.const.", Role::compute, 0},
    {"cvt", 2, ".rn.rz.rm.rp.rni.rzi.rmi.rpi.ftz.sat.", Role::compute, 2},
    {"add", 3, sum},
    {"sub", 3, sum},
    {"addc", 3, ".cc."},
    {"subc", 3, ".cc."},
    {"mul", 3, ".rn.rz.rm.rp.ftz.sat.lo.hi.wide."},
    {"mad", 4, ".rn.rz.rm.rp.ftz.sat.lo.hi.wide.cc."},
    {"madc", 4, ".lo.hi.cc."},
    {"mul24", 3, ".lo.hi."},
    {"mad24", 4, ".lo.hi."},
    {"sad", 4},
    {"dp4a", 4, "", Role::compute, 2},
    {"dp2a", 4, ".lo.hi.", Role::compute, 2},
    {"fma", 4, ".rn.rz.rm.rp.ftz.sat."},
    {"div", 3, root_or_quotient},
    {"rem", 3},
    {"rcp", 2, root_or_quotient},
    {"sqrt", 2, root_or_quotient},
    {"rsqrt", 2, approximation},
    {"sin", 2, approximation},
    {"cos", 2, approximation},
    {"tanh", 2, approximation},
    {"ex2", 2, approximation},
    {"lg2", 2, approximation},
    {"abs", 2, ".ftz."},
    {"neg", 2, ".ftz."},
    {"min", 3, ".ftz."},
    {"max", 3, ".ftz."},
    {"copysign", 3},
    {"testp", 2, ".finite.infinite.number.notanumber.normal.subnormal."},
    {"and", 3},
    {"or", 3},
    {"xor", 3},
    {"not", 2},
    {"cnot", 2},
    {"lop3", 5},
    {"shl", 3},
    {"shr", 3},
    {"shf", 4, ".l.r.wrap.clamp."},
    {"bfi", 5},
    {"bfe", 4},
    {"bmsk", 3, ".clamp."},
    {"bfind", 2, ".shiftamt."},
    {"fns", 4},
    {"popc", 2},
    {"clz", 2},
    {"brev", 2},
    {"prmt", 4},
    {"setp", 3, comparison},
    {"setp", 4, comparison},
    {"set", 3, comparison, Role::compute, 2},
    {"set", 4, comparison, Role::compute, 2},
    {"selp", 4},
    {"slct", 4, ".ftz.", Role::compute, 2},
    {"ld", 2, load_or_store, Role::access},
    {"st", 2, load_or_store, Role::access},
    {"atom", 3, atomic, Role::access},
    {"atom", 4, atomic, Role::access},
    {"red", 2, atomic, Role::access},
    {"bra", 1, ".uni.", Role::branch, 0},
    {"bar", 1, ".cta.sync.", Role::barrier, 0},
    {"bar", 3, ".cta.red.popc.and.or.", Role::barrier},
    {"barrier", 1, ".cta.sync.aligned.", Role::barrier, 0},
    {"barrier", 3, ".cta.red.popc.and.or.aligned.", Role::barrier},
    {"bar", 1, ".warp.sync.", Role::collective, 0},
    {"shfl", 5, ".sync.up.down.bfly.idx.", Role::collective},
    {"vote", 3, ".sync.all.any.uni.ballot.", Role::collective},
    {"match", 3, ".sync.any.all.", Role::collective},
    {"activemask", 1, "", Role::active_mask},
    {"membar", 0, ".cta.gl.sys.", Role::fence, 0},
    {"fence", 0, ".sc.acq_rel.cta.gpu.sys.", Role::fence, 0},
    // A sleep in an endless loop would put the step limit hours away.
    {"nanosleep", 1, "", Role::hint},
    {"prefetch", 1, ".global.local.L1.L2.", Role::hint, 0},
    {"trap", 0, "", Role::trap, 0},
    {"exit", 0, "", Role::exit, 0},
    {variable_probe, 2, "", Role::probe_variable},
    {real_probe, 2, "", Role::probe_real},
    {comparison_probe, 4, "", Role::probe_comparison},
    {condition_probe, 2, "", Role::probe_condition, 0},
});

/// These opcodes and library functions are not supported. Each is paired with the name that a user knows it by.
constexpr auto features = std::to_array<std::pair<std::string_view, std::string_view>>({
    {"tex", "a texture"},
    {"tld4", "a texture"},
    {"txq", "a texture"},
    {"suld", "a surface"},
    {"sust", "a surface"},
    {"wmma", "tensor cores"},
    {"mma", "tensor cores"},
    {"bar", "a barrier for part of a block"},
    {"barrier", "a barrier for part of a block"},
    {"vote", "a vote without _sync"},
    {"vabsdiff2", "a SIMD intrinsic such as __vsadu2"},
    {"vabsdiff4", "a SIMD intrinsic such as __vsadu4"},
    {"alloca", "alloca"},
    {"brkpt", "a breakpoint"},
    {"cudaLaunchDevice", "a launch from inside a kernel"},
    {"__cudaCDP2GetParameterBufferV2", "a launch from inside a kernel"},
});

[[noreturn]] void throw_lacking(std::string_view name, std::string_view otherwise, int line) {
  const auto* feature = std::ranges::find_if(features, [&](const auto& each) { return each.first == name; });
  throw_unsupported(feature == features.end() ? otherwise : feature->second, line);
}

}  // namespace

void throw_unsupported(std::string_view what, int line) {
  throw Error("{} needs {}, which gridscope cannot run.", line == 0 ? "The kernel" : fmt::format("Line {}", line),
              what);
}

void throw_unsupported(const Instruction& instruction) {
  throw_unsupported("the PTX instruction " + instruction.mnemonic(), instruction.line);
}

void throw_missing_function(std::string_view name, int line) {
  throw_lacking(name, fmt::format("the function {}", name), line);
}

std::set<std::string_view> known_opcodes() {
  std::set<std::string_view> names;
  for (const Opcode& opcode : opcodes) {
    if (!opcode.name.starts_with('#')) names.insert(opcode.name);
  }
  return names;
}

Instruction instruction_named(std::string_view mnemonic, std::size_t operand_count, int line) {
  Instruction instruction{.line = line};
  bool is_pair = false;
  for (const auto piece : std::views::split(mnemonic, '.')) {
    const std::string_view word(piece.begin(), piece.end());
    if (instruction.opcode.empty()) {
      instruction.opcode = word;
    } else if (word == "f16x2") {
      (instruction.type.bits == 0 ? instruction.type : instruction.source_type) = half_type;
      is_pair = true;
    } else if (word.starts_with("L1::") || word.starts_with("L2::")) {
      continue;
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
  const int types = instruction.type.bits == 0 ? 0 : instruction.source_type.bits == 0 ? 1 : 2;
  if (known == opcodes.end() || known->types != types) {
    throw_lacking(instruction.opcode, fmt::format("the PTX instruction {}", mnemonic), line);
  }
  instruction.role = known->role;
  if (is_pair) instruction.modifiers.emplace_back(pair_modifier);
  if (instruction.role == Role::trap) instruction.target = record::trapped;
  return instruction;
}

}  // namespace gridscope
