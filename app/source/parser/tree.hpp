#pragma once

#include <vector>

#include "app/source/parser/translation_unit.hpp"
#include "app/source/syntax.hpp"

namespace gridscope::parser {

/// Sets the syntax's nodes, shared variables and vector types. Returns all the statements and expressions that Clang
/// found.
std::vector<const clang::Stmt*> build_tree(const TranslationUnit& unit, Syntax& syntax);

}  // namespace gridscope::parser
