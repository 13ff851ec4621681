#include "app/source/statement_edits.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "app/base/words.hpp"

namespace gridscope {
namespace {

/// The range has no line break.
TextRange line_range(const Syntax& syntax, int line) {
  const Offset begin = syntax.line_starts[line - 1];
  return {begin, static_cast<Offset>(std::min(syntax.text.find('\n', begin), syntax.text.size()))};
}

std::string_view indent_of(const Syntax& syntax, int line) {
  const std::string_view text = line_range(syntax, line).in(syntax.text);
  return text.substr(0, text.find_first_not_of(" \t"));
}

/// Removes the range, and its lines too if nothing else is on them.
TextEdit removal(const Syntax& syntax, TextRange range) {
  const Lines lines = syntax.lines_in(range);
  const TextRange whole{line_range(syntax, lines.first).begin, line_range(syntax, lines.last).end};
  if (trimmed(whole.in(syntax.text)) != range.in(syntax.text)) return {range};
  return {{whole.begin, std::min(whole.end + 1, static_cast<Offset>(syntax.text.size()))}};
}

/// Takes the head and the braces away, and moves the lines between them out to the head's indent.
std::vector<TextEdit> unwrapping(const Syntax& syntax, const Node& branch, const Node& block) {
  std::vector<TextEdit> edits = {removal(syntax, {branch.range.begin, block.range.begin + 1}),
                                 removal(syntax, {block.range.end - 1, block.range.end})};
  if (block.size == 1) return edits;
  const std::size_t outer = indent_of(syntax, syntax.line_of(branch.range.begin)).size();
  const std::size_t inner = indent_of(syntax, syntax.line_of(block.first_child().range.begin)).size();
  const Lines lines = syntax.lines_in(block.range);
  for (int line = lines.first + 1; line < lines.last && inner > outer; ++line) {
    const Offset begin = line_range(syntax, line).begin;
    edits.push_back({{begin, begin + static_cast<Offset>(std::min(inner - outer, indent_of(syntax, line).size()))}});
  }
  return edits;
}

}  // namespace

TextEdit insertion_after(const Syntax& syntax, const Node& earlier, std::string_view statement) {
  const Lines lines = syntax.lines_in(earlier.range);
  const TextRange rest{earlier.range.end, line_range(syntax, lines.last).end};
  // A block comment may go on past the end of the line.
  if (!syntax.tokens_in(rest).empty() ||
      (trimmed(rest.in(syntax.text)).starts_with("/*") && !trimmed(rest.in(syntax.text)).ends_with("*/")))
    return {{rest.begin, rest.begin}, fmt::format(" {}", statement)};
  return {{rest.end, rest.end}, fmt::format("\n{}{}", indent_of(syntax, lines.first), statement)};
}

std::optional<std::string> without_check(const Syntax& syntax, std::string_view condition) {
  for (const Node& node : syntax.nodes) {
    if (node.kind != Node::Kind::branch || node.head.empty()) continue;
    const Node* test = node.child(Node::Role::condition);
    const Node* body = node.child(Node::Role::body);
    if (test == nullptr || body == nullptr || node.children().size() != 2 ||
        without_spaces(syntax.quoted(test->range)) != without_spaces(condition))
      continue;
    const bool is_block = body->kind == Node::Kind::block;
    if ((is_block && body->size == 2 ? body->first_child() : *body).is(Node::Kind::statement, "return"))
      return edited(syntax.text, {removal(syntax, node.range)});
    if (is_block && body->is_written) return edited(syntax.text, unwrapping(syntax, node, *body));
  }
  return std::nullopt;
}

}  // namespace gridscope
