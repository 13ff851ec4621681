#include "app/base/words.hpp"
#include "app/marking/new_exercise.hpp"

namespace gridscope {
namespace {

/// A macro with arguments, like a function, may be half of the solution.
bool names_constant(const Syntax& syntax, const Directive& directive) {
  const std::span<const TextRange> tokens = syntax.tokens_in(directive.range);
  return directive.is_active && tokens.size() > 3 && tokens[1].in(syntax.text) == "define" &&
         tokens[2].end != tokens[3].begin && !syntax.has_token(directive.range, "threadIdx") &&
         !syntax.has_token(directive.range, "blockIdx") && !syntax.has_token(directive.range, ";");
}

/// The lines fit the window's editor at its usual width.
std::string broken_at_commas(std::string head) {
  constexpr std::size_t widest = 46;
  for (std::size_t start = 0; head.size() - start > widest;) {
    std::size_t comma = head.rfind(", ", start + widest);
    if (comma == std::string::npos || comma < start) comma = head.find(", ", start);
    if (comma == std::string::npos) break;
    head.replace(comma, 2, ",\n    ");
    start = comma + 2;
  }
  return head;
}

}  // namespace

std::string starter_for(const Program& program) {
  const Syntax& syntax = *program.syntax;
  std::map<Offset, std::string> parts;
  for (const Directive& each : syntax.outline.directives) {
    const bool is_library = each.is_active && each.header.starts_with("<cuda_");
    if (is_library || names_constant(syntax, each)) parts[each.range.begin] = syntax.quoted(each.range) + '\n';
  }
  std::string head;
  for (const Declaration& each : syntax.outline.declarations) {
    const std::span<const TextRange> tokens = syntax.tokens_in(each.range);
    const auto brace = std::ranges::find(tokens, "{", [&](const TextRange& token) { return token.in(syntax.text); });
    const bool has_code = brace != tokens.end() && syntax.has_token(each.range, "(");
    if (each.kind == Declaration::Kind::kernel && has_code && each.qualified_name() == bare_name(program.name))
      head = syntax.quoted({each.range.begin, std::prev(brace)->end});
    if (!has_code && (each.kind == Declaration::Kind::neutral || syntax.has_token(each.range, "__constant__")))
      parts[each.range.begin] = syntax.quoted(each.range) + '\n';
  }
  std::string text;
  for (const auto& [place, part] : parts) text += part;
  return fmt::format("{}{}{} {{\n  // Write the kernel here.\n}}\n", text, text.empty() ? "" : "\n",
                     broken_at_commas(head));
}

}  // namespace gridscope
