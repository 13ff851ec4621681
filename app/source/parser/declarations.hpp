#pragma once

#include <clang/AST/Decl.h>

#include <string>
#include <vector>

#include "app/source/parser/translation_unit.hpp"

namespace gridscope::parser {

struct Declarations {
  std::vector<Declaration> whole;
  /// Each of these lacks a brace or a semicolon, and so has swallowed a kernel or `main`. Its range ends ahead of what
  /// it swallowed, which Clang can read only once that range is blanked.
  std::vector<Declaration> unfinished;
};

Declarations declarations_of(const TranslationUnit& unit);

/// Returns the named namespaces around the declaration, as in `a::b::`.
std::string scope_of(const clang::Decl& declaration);

}  // namespace gridscope::parser
