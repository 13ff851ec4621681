#pragma once

// These instructions compute a register from registers.

#include <array>
#include <span>
#include <string_view>

#include "app/engine/cpu/lanes.hpp"
#include "app/program/code.hpp"

namespace gridscope::cpu {

struct Computation {
  const Instruction& instruction;
  Lanes& result;
  std::array<const Lanes*, 4> sources;
  /// All of the first `width` lanes are computed, active or not, so no input may trap.
  int width;
};

using Compute = void (*)(const Computation&);

/// Throws, with the source line, for a combination of types and modifiers that is not implemented.
Compute compute_for(const Instruction& instruction);

/// Each of these functions knows one family of opcodes, and returns null for what it does not implement.
Compute comparison_for(const Instruction& instruction);
Compute conversion_for(const Instruction& instruction);
Compute bit_operation_for(const Instruction& instruction);
Compute short_arithmetic_for(const Instruction& instruction);
Compute real_function_for(const Instruction& instruction);

/// An implementation is a row of a family's table.
struct Implementation {
  std::string_view opcode;
  Compute (*choose)(const Instruction&);
};

Compute choose_from(std::span<const Implementation> rows, const Instruction& instruction);

/// Applies `Function`, which takes one to four `T`s, to each lane.
template <class T, auto Function>
void lanewise(const Computation& work) {
  const auto [a, b, c, d] = work.sources;
  Lanes& result = work.result;
  for (int lane = 0, width = work.width; lane < width; ++lane) {
    const auto value = [lane](const Lanes* source) { return from_bits<T>((*source)[lane]); };
    if constexpr (std::is_invocable_v<decltype(Function), T>) {
      result[lane] = to_bits(Function(value(a)));
    } else if constexpr (std::is_invocable_v<decltype(Function), T, T>) {
      result[lane] = to_bits(Function(value(a), value(b)));
    } else if constexpr (std::is_invocable_v<decltype(Function), T, T, T>) {
      result[lane] = to_bits(Function(value(a), value(b), value(c)));
    } else {
      result[lane] = to_bits(Function(value(a), value(b), value(c), value(d)));
    }
  }
}

/// These return `Function` for the C++ type that `type` stands for. They return null for a type of the wrong kind.
template <auto Function>
Compute on_integers(NumberType type) {
  if (type.is_floating()) return nullptr;
  const bool is_signed = type.is_signed();
  if (type.bits == 16) return is_signed ? lanewise<std::int16_t, Function> : lanewise<std::uint16_t, Function>;
  if (type.bits == 32) return is_signed ? lanewise<std::int32_t, Function> : lanewise<std::uint32_t, Function>;
  if (type.bits == 64) return is_signed ? lanewise<std::int64_t, Function> : lanewise<std::uint64_t, Function>;
  return nullptr;
}

template <auto Function>
Compute on_reals(NumberType type) {
  if (!type.is_floating()) return nullptr;
  return type.bits == 32 ? lanewise<float, Function> : lanewise<double, Function>;
}

template <auto Function>
Compute on_numbers(NumberType type) {
  return type.is_floating() ? on_reals<Function>(type) : on_integers<Function>(type);
}

/// This is for a `Function` that depends on the instruction's modifiers or types. It gets the instruction, then the
/// bits of three sources.
template <auto Function>
Compute with_instruction(const Instruction& /*instruction*/) {
  return [](const Computation& work) {
    const auto [a, b, c, d] = work.sources;
    for (int lane = 0; lane < work.width; ++lane) {
      work.result[lane] = to_bits(Function(work.instruction, (*a)[lane], (*b)[lane], (*c)[lane]));
    }
  };
}

}  // namespace gridscope::cpu
