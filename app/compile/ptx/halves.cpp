#include "app/compile/ptx/halves.hpp"

#include <fmt/format.h>

#include "app/compile/ptx/editor.hpp"
#include "app/program/opcodes.hpp"

namespace gridscope {
namespace {

class HalfWidening : CodeEditor {
 public:
  using CodeEditor::CodeEditor;

  void run() && {
    edit([&](Instruction instruction, std::size_t) {
      if (instruction.type != half_type && instruction.source_type != half_type) return add(std::move(instruction));
      std::erase(instruction.modifiers, pair_modifier) > 0 ? split(instruction) : widen(std::move(instruction));
    });
  }

 private:
  /// A pair is two halves that have nothing to do with each other, in an atomic too.
  void split(const Instruction& whole) {
    if (whole.opcode == "setp" || whole.opcode == "cvt") throw_unsupported(whole);
    const bool is_access = whole.role == Role::access;
    std::array<Operand, 2> results;
    for (const std::uint64_t part : {0, 1}) {
      Instruction half = whole;
      half.operands[0] = results[part] = new_register(16);
      for (Operand& source : std::span(half.operands).subspan(is_access ? 2 : 1))
        source = value(16, "cvt.u16.u32", {value(32, "shr.b32", {source, constant(16 * part)})});
      if (is_access) half.offset += 2 * static_cast<Count>(part);
      half.type.bits = 16;
      widen(std::move(half));
    }
    assign(
        whole.operands[0], "bfi.b32",
        {value(32, "cvt.u32.u16", {results[1]}), value(32, "cvt.u32.u16", {results[0]}), constant(16), constant(16)});
  }

  void widen(Instruction instruction) {
    if (instruction.role == Role::access) return add(std::move(instruction));
    if (instruction.opcode == "cvt") return convert(std::move(instruction));
    const Operand result = instruction.operands[0];
    const NumberType result_type = instruction.type;
    // In a float, a product and a sum would be rounded twice.
    const NumberType wide{NumberType::Kind::floating, instruction.opcode == "fma" ? 64 : 32};
    std::vector<Operand> sources(instruction.operands.begin() + 1, instruction.operands.end());
    for (Operand& source : sources) source = value(wide.bits, fmt::format("cvt.f{}.f16", wide.bits), {source});
    const bool saturates = std::erase(instruction.modifiers, "sat") > 0;
    const bool sets = instruction.opcode == "set";
    if (sets) instruction.opcode = "setp";
    instruction.type = wide;
    instruction.source_type = {};
    if (sets) {
      const std::uint64_t truth = result_type.is_floating() ? 0x3c00 : widened(~0U, {.bits = result_type.bits});
      return assign(result, fmt::format("selp.b{}", result_type.bits),
                    {constant(truth), constant(0), value(1, instruction.mnemonic(), sources)});
    }
    if (instruction.opcode == "setp") return assign(result, instruction.mnemonic(), sources);
    Operand exact = value(wide.bits, instruction.mnemonic(), sources);
    if (saturates) exact = value(wide.bits, fmt::format("cvt.sat.f{0}.f{0}", wide.bits), {exact});
    assign(result, fmt::format("cvt.rn.f16.f{}", wide.bits), {exact});
  }

  void convert(Instruction conversion) {
    const auto is_wider = [](NumberType type) { return type.is_floating() && type != half_type; };
    if (is_wider(conversion.type) || is_wider(conversion.source_type)) return add(std::move(conversion));
    const bool from_half = conversion.source_type == half_type;
    Operand& source = conversion.operands[1];
    source = from_half ? value(32, "cvt.f32.f16", {source})
                       : value(32, "cvt.rn.f32." + name_of(conversion.source_type), {source});
    conversion.source_type = {NumberType::Kind::floating, 32};
    if (!from_half || conversion.type != half_type) return add(std::move(conversion));
    conversion.type = conversion.source_type;
    assign(conversion.operands[0], "cvt.rn.f16.f32", {value(32, conversion.mnemonic(), {source})});
  }
};

}  // namespace

void widen_halves(Code& code) { HalfWidening(code).run(); }

}  // namespace gridscope
