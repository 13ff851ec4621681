#pragma once

// The names and types that the author wrote, from the DWARF in debug PTX.

#include <map>
#include <optional>
#include <string>
#include <vector>

#include "app/base/dim3.hpp"
#include "app/compile/ptx_syntax.hpp"

namespace gridscope {

/// What a pointer points to.
struct ElementType {
  std::string name = "char";
  Count bytes = 1;
  /// The numbers that it is made of. Untyped bytes if they are not all alike.
  NumberType number{NumberType::Kind::untyped, 8};
};

/// A kernel's parameter, or one member of a struct that is passed by value.
struct Parameter {
  /// `n`, `m.data`
  std::string name;
  /// In `DebugFunction`, bytes into its PTX parameter; in `Program`, into all of them together.
  Count offset = 0;
  NumberType type;
  /// Set for a pointer.
  std::optional<ElementType> element;
};

struct DebugVariable {
  /// The variable is in `reg` from `label` on, or, with no label, whenever that register is written.
  struct Home {
    std::string reg;
    std::string label;
  };
  std::string name;
  int line = 0;
  NumberType type;
  std::vector<Home> homes;
};

struct DebugFunction {
  std::string name;
  /// For each parameter in the source, its members.
  std::vector<std::vector<Parameter>> parameters;
  /// The integer variables that live in registers.
  std::vector<DebugVariable> variables;
};

/// By the function's name in the PTX. Empty for a module without debug sections.
std::map<std::string, DebugFunction> read_debug_info(const ptx::Module& module);

}  // namespace gridscope
