#pragma once

#include <cstdint>
#include <map>
#include <memory>
#include <optional>
#include <set>
#include <string>
#include <string_view>
#include <vector>

#include "app/program/code.hpp"
#include "app/program/diagnostic.hpp"
#include "app/program/types.hpp"
#include "app/source/syntax.hpp"

namespace gridscope {

/// This is a set of the components of threadIdx and blockIdx: bit n stands for `special_registers[n]`.
using IndexParts = std::uint8_t;
inline constexpr IndexParts any_thread_idx = 0b111 << thread_idx_register;
inline constexpr IndexParts any_block_idx = 0b111 << block_idx_register;
constexpr IndexParts parts_along(int axis) {
  return static_cast<IndexParts>((1 << thread_idx_register | 1 << block_idx_register) << axis);
}

struct Variable {
  std::string name;
  NumberType type;
  int line = 0;
  /// The initialiser ends on this line.
  int last_line = 0;
  /// This is the text after `=`, or empty where that is not certain.
  std::string initialiser;
  /// Arithmetic carries these parts into the variable.
  IndexParts computed_from = 0;
};

/// A condition is a whole test in the user's source, so `a && b` is one.
struct Condition {
  int line = 0;
  /// The text is as written, or empty where that is not certain.
  std::string text;
  bool has_and = false;
  bool has_or = false;
};

struct Comparison {
  int line = 0;
  /// The relation is spelled as in C++: `<`, `!=`.
  std::string relation;
  NumberType type;
};

/// A bound compares something computed from threadIdx or blockIdx with a parameter or a constant.
struct Bound {
  IndexParts parts;
  std::optional<std::size_t> parameter;
  Count constant;
  std::size_t comparison;
};

struct PtxLine {
  std::string text;
  /// The PTX comes from this line of the user's source, or from none if it is 0.
  int source_line = 0;
};

struct NvrtcInput {
  std::string text;
  /// NVRTC instantiates these template kernels, such as `negate<int>`.
  std::vector<std::string> instances;
  /// Textures and the runtime's types are declared only on request, as they take a third of a small kernel's time.
  bool runtime_types = false;
  /// The text includes headers of the CUDA toolkit.
  bool toolkit_headers = false;
};

/// This is a kernel as a release build would have it.
struct Optimised {
  std::string ptx;
  std::string symbol;
  /// Each thread has this many registers, and each block this much static shared memory.
  int registers = 0;
  Count shared_bytes = 0;
};

/// A program is a compiled kernel: its code, and the source's names for its probes and parameters.
struct Program {
  std::string name;
  std::string source;
  std::shared_ptr<const Syntax> syntax = std::make_shared<const Syntax>();
  Code code;
  std::vector<Parameter> parameters;
  /// `variables` have integer types, and `reals` have floating-point types.
  std::vector<Variable> variables;
  std::vector<Variable> reals;
  std::vector<Condition> conditions;
  std::vector<Comparison> comparisons;
  /// These are the code's symbols that the user declared.
  std::map<record::Region, Declared> declared;
  /// These are the arrays that each thread has to itself.
  std::map<record::Region, Declared> local_arrays;

  /// These are the parts that the kernel's results depend on.
  IndexParts parts_read = 0;
  bool reads_block_height = false;
  /// The kernel adds to the elements of these pointer parameters with an atomic.
  std::set<std::string> summed_into;
  /// The elements of these pointer parameters go into addresses.
  std::set<std::size_t> index_arrays;
  std::vector<Bound> bounds;
  /// These parameters multiply something computed from threadIdx or blockIdx, as a row's length does.
  std::set<std::size_t> pitches;
  /// This maps each pointer whose row goes with blockIdx.x, like a transpose's output, to the pitch in its index.
  std::map<std::size_t, std::size_t> turned_pitches;
  /// The source's host code is certain to launch the kernel with this block.
  std::optional<Dim3> host_block;

  /// These are the names of all the source's kernels.
  std::vector<std::string> kernels;
  std::vector<PtxLine> listing;
  std::vector<Diagnostic> warnings;
  /// This sentence says which characters of pasted text were replaced, if any were.
  std::string replaced;
  /// The compiler was given this input, and gave the kernel this symbol. Both are empty for a program that came as PTX.
  NvrtcInput input;
  std::string symbol;

  /// The numbers past `variables` go on in `reals`.
  const Variable& variable_at(std::size_t number) const {
    return number < variables.size() ? variables[number] : reals[number - variables.size()];
  }
  bool bounds_global_index() const {
    return std::ranges::any_of(bounds, [](const Bound& bound) { return (bound.parts & any_block_idx) != 0; });
  }
};

/// The source has kernels, but the name given does not pick out one.
struct NoSuchKernel : CompileError {
  using CompileError::CompileError;
  std::vector<std::string> kernels;
};

/// Returns "i < n", or "the condition on line 5".
std::string condition_name(const Condition& condition);

}  // namespace gridscope
