#include "app/source/syntax.hpp"

#include <algorithm>

#include "app/base/words.hpp"

namespace gridscope {

bool Node::is_assignment() const {
  return kind == Kind::binary && name.ends_with('=') && !is_any_of(name, {"==", "!=", "<=", ">="});
}

std::vector<const Node*> Node::children() const {
  std::vector<const Node*> all;
  for (std::size_t i = 1; i < size; i += subtree()[i].size) all.push_back(&subtree()[i]);
  return all;
}

const Node* Node::child(Role wanted) const {
  const std::vector<const Node*> all = children();
  const auto found = std::ranges::find(all, wanted, &Node::role);
  return found == all.end() ? nullptr : *found;
}

const Node* Node::enclosing(Kind wanted) const {
  const Node* node = parent();
  while (node != nullptr && node->kind != wanted) node = node->parent();
  return node;
}

std::string Node::path() const {
  std::string members;
  const Node* node = this;
  for (; node->kind == Kind::member; node = &node->first_child()) members.insert(0, "." + node->name);
  return node->kind == Kind::name ? node->name + members : "";
}

int Syntax::line_of(Offset offset) const {
  return static_cast<int>(std::ranges::upper_bound(line_starts, offset) - line_starts.begin());
}

Lines Syntax::lines_in(TextRange range) const {
  return {line_of(range.begin), line_of(range.empty() ? range.end : range.end - 1)};
}

TextRange Syntax::range_of(Lines lines) const {
  if (lines.first < 1 || lines.first > std::ssize(line_starts)) return {};
  return {line_starts[lines.first - 1], lines.last < std::ssize(line_starts) ? line_starts[lines.last] : whole().end};
}

std::span<const TextRange> Syntax::tokens_in(TextRange range) const {
  const auto first = std::ranges::lower_bound(tokens, range.begin, {}, &TextRange::begin);
  return {first, std::ranges::lower_bound(first, tokens.end(), range.end, {}, &TextRange::begin)};
}

bool Syntax::has_token(TextRange range, std::string_view word) const {
  return std::ranges::any_of(tokens_in(range), [&](TextRange token) { return token.in(text) == word; });
}

std::string Syntax::quoted(TextRange range) const {
  std::string line;
  Offset end = 0;
  for (const TextRange token : tokens_in(range)) {
    if (!line.empty() && token.begin != end) line += ' ';
    line += token.in(text);
    end = token.end;
  }
  return line;
}

std::vector<const Node*> Syntax::nodes_on(Lines lines) const {
  const TextRange range = range_of(lines);
  const auto start_of = [&](std::uint32_t node) { return nodes[node].range.begin; };
  std::vector<const Node*> found;
  for (auto next = std::ranges::lower_bound(by_start, range.begin, {}, start_of);
       next != by_start.end() && range.contains(start_of(*next)); ++next)
    found.push_back(&nodes[*next]);
  std::ranges::sort(found);
  return found;
}

const Node* Syntax::variable(std::string_view name, int line) const {
  const auto found = std::ranges::find_if(nodes, [&](const Node& node) {
    return node.is(Node::Kind::variable, name) &&
           line_of(node.head.empty() ? node.range.begin : node.head.begin) == line;
  });
  return found == nodes.end() ? nullptr : &*found;
}

std::string without_spaces(std::string_view name) {
  std::string text(name);
  std::erase(text, ' ');
  return text;
}

}  // namespace gridscope
