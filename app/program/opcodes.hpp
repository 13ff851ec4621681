#pragma once

#include <set>
#include <string_view>

#include "app/program/code.hpp"

namespace gridscope {

/// The probes have opcodes that no PTX text can hold.
inline constexpr std::string_view variable_probe = "#variable";
inline constexpr std::string_view real_probe = "#real";
inline constexpr std::string_view comparison_probe = "#comparison";
inline constexpr std::string_view condition_probe = "#condition";

/// An instruction on the type `f16x2` gets the type `f16` and this modifier.
inline constexpr std::string_view pair_modifier = "x2";

/// Splits a mnemonic into opcode, modifiers and types, and sets the role. Throws for one that gridscope does not know,
/// so nothing unknown reaches either engine.
Instruction instruction_named(std::string_view mnemonic, std::size_t operand_count, int line);

/// The probes are not among these.
std::set<std::string_view> known_opcodes();

[[noreturn]] void throw_unsupported(std::string_view what, int line);
/// Refuses a known opcode in a form that gridscope lacks.
[[noreturn]] void throw_unsupported(const Instruction& instruction);
/// Refuses a call of a function that has no body in the module.
[[noreturn]] void throw_missing_function(std::string_view name, int line);

}  // namespace gridscope
