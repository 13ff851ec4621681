#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "app/base/error.hpp"

namespace gridscope {

/// The compiler's messages and the debug information give the user's source this name.
inline constexpr const char* source_file_name = "kernel.cu";

struct Diagnostic {
  /// The line is 0 for a message about no line of the user's source.
  int line = 0;
  bool error = true;
  /// The message has the compiler's words on one line, without file, line, number or echoed source.
  std::string message;
  bool operator==(const Diagnostic&) const = default;
};

/// The source is at fault, and would fail again. `what()` lists each error and its line, for a terminal.
struct CompileError : Error {
  using Error::Error;
  /// The list is empty where `what()` is one sentence about the whole source.
  std::vector<Diagnostic> diagnostics;
};

/// Returns the first errors and the first warnings in NVRTC's brief log.
std::vector<Diagnostic> read_diagnostics(std::string_view log);

CompileError compile_error(std::vector<Diagnostic> diagnostics, std::string_view source);

}  // namespace gridscope
