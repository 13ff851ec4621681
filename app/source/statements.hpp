#pragma once

// The statements and subscripts that belong to a line. The compiler's debug information gives only lines.

#include <string>
#include <string_view>
#include <vector>

#include "app/source/syntax.hpp"
#include "kernels/record/record.hpp"

namespace gridscope {

/// For each line, returns the lines that make one step with it: a statement, or the head of an `if` or a loop, and
/// whatever else shares those lines. A line with only braces or `else` has none. Position 0 is not used.
std::vector<Lines> statements_of(const Syntax& syntax);

/// Returns the nodes of the step that the line belongs to.
std::vector<const Node*> nodes_of_statement(const Syntax& syntax, int line);

/// Returns the innermost statement, `if` or loop that holds the node, or null.
const Node* statement_around(const Node& node);

/// Says whether the node is a local variable that nothing uses, or is part of such a variable.
bool is_in_unused_variable(const Syntax& syntax, const Node& node);

/// Returns the path of the array in `A[i][j].x`, `*A` or `&A[i]`. It is empty for any other expression.
std::string array_in(const Node& expression);

/// Returns the expressions such as `A[i + 1]` on these lines that make this kind of access to `array`, in the order of
/// their evaluation.
std::vector<std::string> subscripts_in(const Syntax& syntax, const Lines& lines, std::string_view array,
                                       record::Access access);

}  // namespace gridscope
