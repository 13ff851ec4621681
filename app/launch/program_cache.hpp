#pragma once

#include <exception>
#include <list>
#include <memory>
#include <string>

#include "app/compile/program.hpp"

namespace gridscope {

/// Compiles each source once. A compiler's error is remembered too, and thrown again.
class ProgramCache {
 public:
  std::shared_ptr<const Program> get(const std::string& source, const std::string& kernel = "");

 private:
  struct Entry {
    std::string source;
    std::string kernel;
    std::shared_ptr<const Program> program;
    std::exception_ptr failure;
  };
  /// The most recently used first.
  std::list<Entry> entries_;
};

}  // namespace gridscope
