#pragma once

#include <cstdint>
#include <map>
#include <optional>
#include <set>
#include <string>
#include <string_view>
#include <vector>

#include "app/program/code.hpp"
#include "app/program/diagnostic.hpp"
#include "app/program/types.hpp"

namespace gridscope {

/// A set of the components of threadIdx and blockIdx: bit n stands for `special_registers[n]`.
using IndexParts = std::uint8_t;
inline constexpr IndexParts any_thread_idx = 0b111 << thread_idx_register;
inline constexpr IndexParts any_block_idx = 0b111 << block_idx_register;
constexpr IndexParts parts_along(int axis) {
  return static_cast<IndexParts>((1 << thread_idx_register | 1 << block_idx_register) << axis);
}

/// One of the kernel's variables.
struct Variable {
  std::string name;
  NumberType type;
  int line = 0;
  /// The line that its initialiser ends on.
  int last_line = 0;
  /// As written after `=`; empty where that is not certain.
  std::string initialiser;
  /// What arithmetic carries into it.
  IndexParts computed_from = 0;
};

/// A whole test in the user's source: `a && b` is one.
struct Condition {
  int line = 0;
  /// As written; empty where that is not certain.
  std::string text;
};

struct Comparison {
  int line = 0;
  /// As in C++: `<`, `!=`.
  std::string relation;
  NumberType type;
};

/// A comparison of something computed from threadIdx or blockIdx with a parameter or a constant.
struct Bound {
  IndexParts parts;
  std::optional<std::size_t> parameter;
  Count constant;
  std::size_t comparison;
};

struct PtxLine {
  std::string text;
  /// The line of the user's source that it comes from, or 0.
  int source_line = 0;
};

struct NvrtcInput {
  std::string text;
  /// The template kernels to instantiate: `negate<int>`.
  std::vector<std::string> instances;
  /// Whether to declare textures and the runtime's types, which take a third of a small kernel's time.
  bool runtime_types = false;
};

/// A kernel as a release build would have it.
struct Optimised {
  std::string ptx;
  std::string symbol;
  /// For each thread, and of static shared memory for each block.
  int registers = 0;
  Count shared_bytes = 0;
};

/// A compiled kernel: the code, and what its probes and parameters are called in the source.
struct Program {
  std::string name;
  std::string source;
  Code code;
  std::vector<Parameter> parameters;
  /// Of integer types, then of floating-point ones.
  std::vector<Variable> variables;
  std::vector<Variable> reals;
  std::vector<Condition> conditions;
  std::vector<Comparison> comparisons;
  /// The code's symbols that the user declared.
  std::map<record::Region, Declared> declared;

  IndexParts parts_read = 0;
  std::vector<Bound> bounds;
  /// The parameters that multiply something computed from threadIdx or blockIdx, as a row's length does.
  std::set<std::size_t> pitches;
  /// For each pointer whose row goes with blockIdx.x, as a transpose's output does: the pitch that it is indexed with.
  std::map<std::size_t, std::size_t> turned_pitches;
  /// The block that the source's host code launches it with, where that is certain.
  std::optional<Dim3> host_block;

  /// The names of all the source's kernels.
  std::vector<std::string> kernels;
  std::vector<PtxLine> listing;
  std::vector<Diagnostic> warnings;
  /// A sentence on the characters of pasted text that were replaced, if any were.
  std::string replaced;
  /// What the compiler was given, and the kernel's name in its PTX. Empty for a program that came as PTX.
  NvrtcInput input;
  std::string symbol;
};

/// The source has kernels, but the name given does not pick out one.
struct NoSuchKernel : CompileError {
  using CompileError::CompileError;
  std::vector<std::string> kernels;
};

/// `i < n`, or "the condition on line 5".
std::string condition_name(const Condition& condition);

}  // namespace gridscope
