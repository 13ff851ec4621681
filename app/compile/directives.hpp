#pragma once

// Enough of the preprocessor to tell which code counts. The compiler still gets the directives, and has the last word.

#include <map>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "app/source/cpp_tokens.hpp"

namespace gridscope {

using Tokens = std::span<const CppToken>;

struct Macro {
  /// Of every definition, one after the other.
  std::vector<CppToken> body;
  bool takes_arguments = false;
  /// Whether it is defined once, and under no condition that is in doubt.
  bool certain = true;
  bool undefined = false;
};
using Macros = std::map<std::string_view, Macro>;

/// Points into the source.
struct Preprocessed {
  /// Without comments, directives and what is surely switched off. A comment that never ends is code.
  std::vector<CppToken> code;
  Macros macros;
  /// The directives that name a file, which the compiler must not see.
  std::vector<std::string_view> removed;
  std::vector<std::string_view> pragmas;
  /// As written: `<stdio.h>`, `"helper.h"`.
  std::vector<std::string> headers;
};

Preprocessed preprocess(std::string_view source);

/// Replaces the macros that take no arguments. Empty if one is in doubt, or if they go on for too long.
std::vector<CppToken> expanded(Tokens tokens, const Macros& macros);

/// The source from the first token to the last.
std::string_view text_of(Tokens tokens);

}  // namespace gridscope
