#pragma once

// Edits that add or remove a statement, laid out as the source's author would.

#include <optional>
#include <string>
#include <string_view>

#include "app/source/syntax.hpp"

namespace gridscope {

/// Puts `statement` after `earlier`. It gets a line of its own, unless other code follows on the same line.
TextEdit insertion_after(const Syntax& syntax, const Node& earlier, std::string_view statement);

/// Returns the source without its `if (condition) { ... }` or `if (condition) return;`, or nothing if it has neither.
std::optional<std::string> without_check(const Syntax& syntax, std::string_view condition);

}  // namespace gridscope
