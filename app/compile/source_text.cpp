#include "app/compile/source_text.hpp"

#include <algorithm>
#include <map>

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
  // A test is quoted if it has its lines to itself, and the code has one condition there.
  std::vector<int> tests_on(syntax.line_starts.size() + 2);
  for (const Test& test : tests) {
    for (int line = test.lines.first; line <= test.lines.last; ++line) ++tests_on[line];
  }
  std::multimap<int, Condition*> by_line;
  for (Condition& condition : conditions) by_line.emplace(condition.line, &condition);
  for (const Test& test : tests) {
    const auto first = by_line.lower_bound(test.lines.first);
    const auto own_lines = std::span(tests_on).subspan(test.lines.first, test.lines.last - test.lines.first + 1);
    if (std::distance(first, by_line.upper_bound(test.lines.last)) != 1 || std::ranges::max(own_lines) > 1) continue;
    Condition& condition = *first->second;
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
