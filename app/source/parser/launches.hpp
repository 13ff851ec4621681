#pragma once

#include <span>
#include <vector>

#include "app/source/parser/translation_unit.hpp"
#include "app/source/syntax.hpp"

namespace gridscope::parser {

/// Takes the tree and the statements from `build_tree`. Returns the launches in source order.
std::vector<HostLaunch> launches_in(const TranslationUnit& unit, const Syntax& syntax,
                                    std::span<const clang::Stmt* const> statements);

}  // namespace gridscope::parser
