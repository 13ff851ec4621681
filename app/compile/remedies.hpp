#pragma once

// Code from a slide or a book often does not compile as it stands. These remedies mend the usual reasons.

#include <optional>
#include <stop_token>
#include <string>
#include <utility>
#include <vector>

#include "app/program/compiler.hpp"

namespace gridscope {

struct SourceRemedy {
  /// The sentence says what is wrong, as in "N is not defined."
  std::string sentence;
  /// The title is the text of a button, as in "Define N as 1024".
  std::string title;
  /// The mended source starts with one line for each definition.
  std::string source;
  std::vector<std::pair<std::string, Count>> definitions;
};

/// `error` is what compiling `source` threw. Returns a remedy only if its source has compiled. It takes out a slide's
/// line numbers, defines missing constants, or does both.
std::optional<SourceRemedy> remedy_for(const std::string& source, const std::string& kernel, const CompileError& error,
                                       Compiler& compiler, const std::stop_token& stop);

}  // namespace gridscope
