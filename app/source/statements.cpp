#include "app/source/statements.hpp"

#include <algorithm>

namespace gridscope {
namespace {

using Kind = Node::Kind;

/// The range is empty for a node that makes no step of its own.
TextRange step_range(const Node& node) {
  switch (node.kind) {
    case Kind::function:
    case Kind::branch:
    case Kind::loop:
    case Kind::switch_statement: return node.head.empty() && node.kind != Kind::function ? node.range : node.head;
    case Kind::statement:
    case Kind::unparsed: {
      // The body of a lambda has steps of its own.
      const auto body = std::ranges::find(node.subtree(), Kind::block, &Node::kind);
      return {node.range.begin, body == node.subtree().end() || !body->is_written ? node.range.end : body->range.begin};
    }
    default: return {};
  }
}

/// From `A[i]`, goes out to `A[i][j].x`.
const Node& whole_element(const Node& subscript) {
  const Node* whole = &subscript;
  const auto continues = [&](Kind kind) { return whole->parent_distance == 1 && whole->parent()->kind == kind; };
  while (continues(Kind::subscript)) whole = whole->parent();
  while (continues(Kind::member)) whole = whole->parent();
  return *whole;
}

bool is_target_of_atomic(const Node& element) {
  const Node* address = element.parent();
  const Node* call = address->is(Kind::unary, "&") ? address->parent() : nullptr;
  return call != nullptr && call->kind == Kind::call && call->first_child().name.starts_with("atomic");
}

}  // namespace

std::vector<Lines> statements_of(const Syntax& syntax) {
  std::vector<Lines> steps;
  for (const Node& node : syntax.nodes) {
    if (const TextRange range = step_range(node); !range.empty()) steps.push_back(syntax.lines_in(range));
  }
  std::ranges::stable_sort(steps, {}, &Lines::first);
  std::vector<Lines> by_line(syntax.line_starts.size() + 1);
  for (const Lines& own : steps) {
    const Lines& shared = by_line[own.first];
    const Lines lines{shared.first > 0 ? shared.first : own.first, std::max(own.last, shared.last)};
    std::fill(by_line.begin() + lines.first, by_line.begin() + lines.last + 1, lines);
  }
  return by_line;
}

std::vector<const Node*> nodes_of_statement(const Syntax& syntax, int line) {
  const std::vector<Lines> statements = statements_of(syntax);
  return syntax.nodes_on(line > 0 && line < std::ssize(statements) ? statements[line] : Lines());
}

const Node* statement_around(const Node& node) {
  const Node* outer = node.parent();
  while (outer != nullptr && !outer->is_statement()) outer = outer->parent();
  return outer;
}

bool is_in_unused_variable(const Syntax& syntax, const Node& node) {
  const Node* variable = node.kind == Kind::variable ? &node : node.enclosing(Kind::variable);
  const Node* function = node.enclosing(Kind::function);
  return variable != nullptr && function != nullptr && std::ranges::none_of(function->subtree(), [&](const Node& use) {
           return use.is(Kind::name, variable->name) ||
                  (use.kind == Kind::unparsed && syntax.has_token(use.range, variable->name));
         });
}

std::string array_in(const Node& expression) {
  const Node* node = &expression;
  while (node->path().empty() && (node->kind == Kind::subscript || node->kind == Kind::member ||
                                  node->is(Kind::unary, "*") || node->is(Kind::unary, "&")))
    node = &node->first_child();
  return node->path();
}

std::vector<std::string> subscripts_in(const Syntax& syntax, const Lines& lines, std::string_view array,
                                       record::Access access) {
  using record::Access;
  std::vector<std::string> found;
  // The right side of `+=` is evaluated first.
  std::vector<std::string> updated;
  for (const Node* node : syntax.nodes_on(lines)) {
    if (node->kind != Kind::subscript || !node->is_written || node->first_child().path() != array) continue;
    const Node& element = whole_element(*node);
    const Node& user = *element.parent();
    const bool is_assigned = element.parent_distance == 1 && user.is_assignment();
    const bool updates = (is_assigned && user.name != "=") || user.is(Kind::unary, "++") || user.is(Kind::unary, "--");
    const Access own = is_target_of_atomic(element) ? Access::atomic : is_assigned ? Access::write : Access::read;
    if (updates ? access != Access::atomic : own == access)
      (updates ? updated : found).push_back(syntax.quoted(element.range));
  }
  found.insert(found.end(), updated.begin(), updated.end());
  return found;
}

}  // namespace gridscope
