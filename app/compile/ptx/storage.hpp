#pragma once

// Each name that PTX declares gets a place: a register, an address, or an offset among the kernel's arguments.

#include <map>
#include <string>

#include "app/compile/ptx/syntax.hpp"
#include "app/program/code.hpp"

namespace gridscope {

struct Place {
  /// A `pointer` is a register that holds the address.
  enum class Kind : std::uint8_t { reg, address, pointer, argument };
  Kind kind;
  std::uint64_t value;
};

/// The compiler's own symbols are literals and tables, which the user did not declare.
bool is_compilers_own(std::string_view symbol);

class Storage {
 public:
  Storage(const ptx::Module& module, Code& code) : module_(module), code_(code) {}

  Place new_register(int bits);
  Place new_argument(const ptx::Declaration& declaration);
  /// A scalar parameter of a call becomes a register, and an aggregate goes to local memory.
  Place new_variable(const ptx::Declaration& declaration, int line);
  /// Finds a function, or a variable that is declared outside all functions. It gets an address when it is first used.
  std::optional<Place> module_variable(const std::string& name, int line);
  /// Returns the address of the counter that `grid.sync()` uses.
  std::uint64_t grid_workspace();

  /// When a call ends, the next may use its local memory.
  Count frame_bytes() const { return frame_bytes_; }
  void shrink_frame(Count bytes) { frame_bytes_ = bytes; }
  /// Adds the threads' local memory and the grid's counter to the symbols, if the code uses them.
  void finish();

 private:
  Place symbol(const ptx::Declaration& declaration, int line);

  const ptx::Module& module_;
  Code& code_;
  std::map<const ptx::Declaration*, Place> symbols_;
  bool has_grid_workspace_ = false;
  Count frame_bytes_ = 0;
  Count largest_frame_ = 0;
  Count initialised_bytes_ = 0;
  Count constant_bytes_ = 0;
};

}  // namespace gridscope
