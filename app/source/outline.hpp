#pragma once

// What a source file declares, includes and launches.

#include <cstdint>
#include <map>
#include <optional>
#include <set>
#include <string>
#include <vector>

#include "app/base/dim3.hpp"
#include "app/source/text_range.hpp"

namespace gridscope {

using NameSet = std::set<std::string, std::less<>>;

struct TemplateParameter {
  enum class Kind : std::uint8_t { type, boolean, number };
  Kind kind = Kind::type;
  std::string name;
  /// A parameter pack, or a parameter with a default, needs no argument.
  bool is_optional = false;
};

/// A declaration outside all functions. The declarations of a file together hold all of its code, broken code too.
struct Declaration {
  enum class Kind : std::uint8_t {
    kernel,
    /// Any other function or variable that is marked for the GPU.
    device,
    /// A type, an alias, a constant or a constexpr function, which either side may use.
    neutral,
    host_function,
    /// A host variable, or text that is no declaration.
    host_other,
    /// The start or the end of a namespace, or a using directive.
    scope,
  };
  Kind kind = Kind::host_other;
  TextRange range;
  /// The names that it brings in. The first is a function's own.
  std::vector<std::string> names;
  /// The namespaces around it, as in `a::b::`.
  std::string scope;
  /// The identifiers in it, once macros are expanded and the host members are left out.
  NameSet mentions;
  /// The members of a class that only the host can use.
  std::vector<TextRange> host_members;
  /// The `constexpr` of each function that names no execution space.
  std::vector<TextRange> constexpr_keywords;

  /// The rest is set only for a kernel that is a template.
  std::vector<TemplateParameter> template_parameters;
  /// `template <class T>` and `T *, int`, for `template <class T> __global__ void k(T* p, int n)`.
  std::string template_head;
  std::string parameter_types;
  /// Whether the source instantiates or specialises it explicitly.
  bool is_instantiated = false;

  std::string qualified_name() const { return scope + (names.empty() ? "" : names.front()); }
};

/// A formula is host code's arithmetic as C++. In it, `$3$` stands for `Outline::host_values[3]`, and `@` for something
/// that only a run can tell.
using HostFormula = std::string;
inline constexpr char value_mark = '$';
inline constexpr char unknown_mark = '@';

/// What a variable or a macro of the host code holds, between one assignment and the next.
struct HostValue {
  std::string name;
  HostFormula formula;
  /// The number is known if it is a whole one that is made of constants.
  std::optional<Count> number;
  /// The text that gives the value. It is empty unless the variable is global, or the value is a macro's.
  TextRange definition;
};

/// One `kernel<<<grid, block>>>(...)` in the host code.
struct HostLaunch {
  /// The kernel's name has its namespaces.
  std::string kernel;
  /// An argument that is neither given nor deduced is empty.
  std::vector<std::string> template_arguments;
  /// The block is known if it is made of constants and of variables that never change.
  std::optional<Dim3> block;
  std::array<HostFormula, axes> grid_formulas;
  std::array<HostFormula, axes> block_formulas;
  HostFormula shared_bytes;
  /// For a pointer, the formula is that of its allocation's bytes.
  std::vector<HostFormula> arguments;
};

struct Directive {
  enum class Kind : std::uint8_t { include, conditional_or_line, pragma, other };
  Kind kind = Kind::other;
  TextRange range;
  /// An include has its header as written: `<stdio.h>`, `"helper.h"`.
  std::string header;
  /// A directive is not active where an `#if` switches it off.
  bool is_active = true;
};

/// A `__shared__` variable that a function declares.
struct SharedVariable {
  std::string name;
  /// This is just past the declaration's semicolon.
  Offset end = 0;
};

struct Outline {
  std::vector<Declaration> declarations;
  std::vector<Directive> directives;
  /// The code that an `#if` switches off.
  std::vector<TextRange> skipped;
  std::vector<HostLaunch> launches;
  std::vector<HostValue> host_values;
  /// These are the conditions of each `if`, `assert` and `static_assert`, in a source that has launches.
  std::vector<HostFormula> host_conditions;
  std::vector<SharedVariable> shared_variables;
  /// The alignment of each type that the GPU moves in one piece, such as `float4`.
  std::map<std::string, int, std::less<>> vector_types;
  /// The names from the C library that the source declares or defines for itself.
  NameSet own_library_names;
  bool has_main = false;
  /// This is also true for a launch that is too broken to be among `launches`.
  bool has_launch = false;
};

}  // namespace gridscope
