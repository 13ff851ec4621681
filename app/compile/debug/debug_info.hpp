#pragma once

// The DWARF in debug PTX has the names and types that the author wrote.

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

struct LocalVariable {
  std::string name;
  /// The variable takes these bytes of its function's local memory.
  Range bytes;
  bool is_array = false;
};

struct DebugFunction {
  std::string name;
  /// Each parameter in the source has a list of its members.
  std::vector<std::vector<Parameter>> parameters;
  /// These are the integer and floating-point variables that live in registers.
  std::vector<DebugVariable> variables;
  /// These are the targets of `with_shared_pointers`, and the variables that are not in registers.
  std::vector<Declared> shared;
  std::vector<LocalVariable> in_local_memory;
};

struct DebugInfo {
  /// The key is the function's name in the PTX.
  std::map<std::string, DebugFunction> functions;
  /// These variables are outside all functions.
  std::vector<Declared> variables;
};

/// The result is empty for a module without debug sections.
DebugInfo read_debug_info(const ptx::Module& module);

}  // namespace gridscope
