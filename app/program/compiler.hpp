#pragma once

#include <memory>
#include <stop_token>
#include <string>

#include "app/program/program.hpp"

namespace gridscope {

/// Turns source into programs. Code that plans a launch sees only this, so it can be linked without NVRTC or Clang.
class Compiler {
 public:
  virtual ~Compiler() = default;

  /// `kernel` may be empty if the source has only one.
  virtual std::shared_ptr<const Program> compile(const std::string& source, const std::string& kernel = "",
                                                 const std::stop_token& stop = {}) = 0;
  /// Reads a kernel that was compiled earlier, and has no source. `kernel` is its symbol.
  virtual std::shared_ptr<const Program> load(const std::string& ptx, const std::string& kernel) = 0;
  virtual std::shared_ptr<const Syntax> parse(const std::string& source, const std::stop_token& stop = {}) = 0;
  /// Returns the kernel as a release build for this compute capability has it. The program is one of this compiler's.
  virtual Optimised optimise(const Program& program, int capability, const std::stop_token& stop) = 0;
};

}  // namespace gridscope
