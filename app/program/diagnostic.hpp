#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "app/base/error.hpp"

namespace gridscope {

/// What the compiler's messages and the debug information call the user's source.
inline constexpr const char* source_file_name = "kernel.cu";

struct Diagnostic {
  /// In the user's source; 0 if none.
  int line = 0;
  bool error = true;
  /// The compiler's words on one line, without file, line, number or echoed source.
  std::string message;
  bool operator==(const Diagnostic&) const = default;
};

/// The source is at fault, and would fail again. `what()` is for a terminal: each error, and the line that it is about.
struct CompileError : Error {
  using Error::Error;
  /// Empty where `what()` is one sentence about the source as a whole.
  std::vector<Diagnostic> diagnostics;
};

/// The first errors and the first warnings in NVRTC's brief log.
std::vector<Diagnostic> read_diagnostics(std::string_view log);

CompileError compile_error(std::vector<Diagnostic> diagnostics, std::string_view source);

}  // namespace gridscope
