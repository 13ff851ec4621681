#pragma once

#include <string>

#include "app/source/parser/translation_unit.hpp"
#include "app/source/syntax.hpp"

namespace gridscope::parser {

/// Clang drops a launch for a type from a header in its arguments, in a loop around it, or in its function's head. This
/// returns the unit's text with those parts replaced by a name that means nothing, so that another run finds the
/// launch.
std::string with_launches_simplified(const TranslationUnit& unit, const Outline& outline);

}  // namespace gridscope::parser
