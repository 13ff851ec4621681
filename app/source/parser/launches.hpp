#pragma once

#include "app/source/parser/constants.hpp"

namespace gridscope::parser {

/// Takes the statements and the tree from `build_tree`. Adds the launches to the outline in source order, with the
/// values and the conditions of the host code.
void read_launches(const TranslationUnit& unit, Statements statements, Syntax& syntax);

}  // namespace gridscope::parser
