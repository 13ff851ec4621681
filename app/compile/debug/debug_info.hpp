#pragma once

// The names and types that the author wrote, from the DWARF in debug PTX.

#include <map>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "app/base/dim3.hpp"
#include "app/compile/ptx/syntax.hpp"
#include "app/program/types.hpp"

namespace gridscope {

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
  /// The integer and floating-point variables that live in registers.
  std::vector<DebugVariable> variables;
  /// What the pointers of `with_shared_pointers` point to, and the variables that are not in registers.
  std::vector<Declared> shared;
};

struct DebugInfo {
  /// By the function's name in the PTX.
  std::map<std::string, DebugFunction> functions;
  /// Those outside all functions.
  std::vector<Declared> variables;
};

/// Empty for a module without debug sections.
DebugInfo read_debug_info(const ptx::Module& module);

}  // namespace gridscope
