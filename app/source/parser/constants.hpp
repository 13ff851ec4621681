#pragma once

// Which of the host code's variables change, and the values of those that do not.

#include <span>
#include <vector>

#include "app/source/parser/translation_unit.hpp"
#include "app/source/syntax.hpp"

namespace gridscope::parser {

using Statements = std::span<const clang::Stmt* const>;

/// Returns the variable that `b` or `b.x` stands for where its value is not simply read, or else null.
const clang::Decl* variable_used_in_place(const clang::Expr* expression);

/// Returns the operands that the statement may change: by assigning, by `cin >>`, or through a pointer or a reference.
std::vector<const clang::Expr*> changed_by(const clang::Stmt& statement);

/// Returns the names that may change in statements which Clang could not read.
NameSet changed_in_unparsed(const TranslationUnit& unit, const Syntax& syntax);

/// Clang evaluates only constants, so each variable that never changes is made one.
void make_unchanged_variables_constant(const NameSet& in_doubt, Statements statements);

std::optional<clang::APValue> value_of(const clang::Expr& expression, const clang::ASTContext& ast);

}  // namespace gridscope::parser
