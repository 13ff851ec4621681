#include "app/analysis/causes/divergent_code.hpp"

#include <algorithm>

#include "app/source/statements.hpp"

namespace gridscope {
namespace {

/// Says whether a condition can differ between the threads of a block: it reads threadIdx, memory, or what is made of
/// them.
bool differs_by_thread(const Node& condition, const Program& program) {
  std::vector<std::string> differing = {"threadIdx"};
  const auto differs = [&](const Node& whole) {
    return std::ranges::any_of(whole.subtree(), [&](const Node& node) {
      const bool asks_rank = node.kind == Node::Kind::member && node.name.starts_with("thread_");
      return node.kind == Node::Kind::subscript || asks_rank ||
             (node.kind == Node::Kind::name && std::ranges::count(differing, node.name) > 0);
    });
  };
  const Node* function = condition.enclosing(Node::Kind::function);
  for (const Variable& variable : program.variables) {
    if ((variable.computed_from & any_thread_idx) != 0) differing.push_back(variable.name);
  }
  for (const Node& node : function == nullptr ? std::span<const Node>() : function->subtree()) {
    if (node.kind == Node::Kind::variable && differs(node)) differing.push_back(node.name);
    if (node.is_assignment() && node.first_child().kind == Node::Kind::name && differs(node))
      differing.push_back(node.first_child().name);
  }
  return differs(condition);
}

bool is_kernel(const Node& function, const Program& program) {
  return std::ranges::any_of(program.syntax->outline.declarations, [&](const Declaration& each) {
    return each.kind == Declaration::Kind::kernel && each.range.contains(function.range.end - 1);
  });
}

}  // namespace

const Node* divergent_condition_around(const Node& node, const Program& program, int calls_left) {
  // Only the threads that call a function come into it.
  const Node* function = node.enclosing(Node::Kind::function);
  for (const Node& call : program.syntax->nodes) {
    const bool calls_it = calls_left > 0 && function != nullptr && call.kind == Node::Kind::call &&
                          call.first_child().name == function->name;
    if (const Node* outer = calls_it && !is_kernel(*function, program)
                                ? divergent_condition_around(call, program, calls_left - 1)
                                : nullptr)
      return outer;
  }
  const Node* found = nullptr;
  for (const Node* outer = node.parent(); outer != nullptr; outer = outer->parent()) {
    const Node* condition = outer->kind == Node::Kind::branch || outer->kind == Node::Kind::loop
                                ? outer->child(Node::Role::condition)
                                : nullptr;
    if (condition != nullptr && differs_by_thread(*condition, program)) found = condition;
  }
  return found;
}

const Node* divergent_condition_around(int low, int high, const Program& program) {
  const auto around = [&](int line) {
    const std::vector<const Node*> nodes = nodes_of_statement(*program.syntax, line);
    return nodes.empty() ? nullptr : divergent_condition_around(*nodes.back(), program);
  };
  return around(low) == around(high) ? around(low) : nullptr;
}

}  // namespace gridscope
