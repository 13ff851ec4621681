#include "app/compile/source_text.hpp"

#include <algorithm>

namespace gridscope {
namespace {

/// The condition of an `if` or a loop, and the lines from its keyword to its closing bracket.
struct Test {
  Lines lines;
  const Node* condition;
};

void quote_conditions(const Syntax& syntax, std::vector<Condition>& conditions) {
  std::vector<Test> tests;
  for (const Node& node : syntax.nodes) {
    if (node.role == Node::Role::condition && !node.parent()->head.empty())
      tests.push_back({syntax.lines_in(node.parent()->head), &node});
  }
  for (const Test& test : tests) {
    const auto inside = [&](const Condition& condition) { return test.lines.contains(condition.line); };
    const auto overlaps = [&](const Test& other) {
      return other.lines.contains(test.lines.first) || test.lines.contains(other.lines.first);
    };
    if (std::ranges::count_if(conditions, inside) != 1 || std::ranges::count_if(tests, overlaps) != 1) continue;
    Condition& condition = *std::ranges::find_if(conditions, inside);
    condition.text = syntax.quoted(test.condition->range);
    condition.has_and = std::ranges::count(test.condition->subtree(), "&&", &Node::name) > 0;
    condition.has_or = std::ranges::count(test.condition->subtree(), "||", &Node::name) > 0;
  }
}

void quote_initialiser(const Syntax& syntax, Variable& variable) {
  const Node* node = syntax.variable(variable.name, variable.line);
  const Node* value = node == nullptr ? nullptr : node->child(Node::Role::value_after_equals);
  if (value == nullptr || !value->is_written) return;
  variable.initialiser = syntax.quoted(value->range);
  variable.last_line = syntax.lines_in(value->range).last;
}

}  // namespace

void quote_source(Program& program) {
  quote_conditions(*program.syntax, program.conditions);
  for (Variable& variable : program.variables) quote_initialiser(*program.syntax, variable);
}

}  // namespace gridscope
