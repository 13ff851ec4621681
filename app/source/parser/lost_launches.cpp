#include "app/source/parser/lost_launches.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "app/base/words.hpp"

namespace gridscope::parser {
namespace {

struct List {
  std::vector<ExpandedTokens> items;
  /// These tokens follow the closing bracket.
  ExpandedTokens rest;
};

/// Takes the tokens that follow an opening bracket. The list is empty if that bracket is never closed.
List list_in(ExpandedTokens tokens) {
  List list;
  int depth = 0;
  auto start = tokens.begin();
  for (auto token = tokens.begin(); token != tokens.end() && token->word != ";"; ++token) {
    const bool closes = depth == 0 && is_any_of(token->word, {")", ">>>"});
    depth += is_any_of(token->word, {"(", "[", "{"}) ? 1 : is_any_of(token->word, {")", "]", "}"}) ? -1 : 0;
    if (!closes && (depth != 0 || token->word != ",")) continue;
    list.items.emplace_back(std::exchange(start, token + 1), token);
    list.rest = {start, tokens.end()};
    if (closes) return list;
  }
  return {};
}

void overwrite(std::string& text, TextRange range, std::string_view with) {
  if (range.end - range.begin < with.size()) return;
  blank(text, range);
  text.replace(range.begin, with.size(), with);
}

void simplify_launch(std::string& text, const ExpandedToken& opening, ExpandedTokens rest) {
  List configuration = list_in(rest);
  if (configuration.items.size() < 2 || configuration.rest.empty() || opening.range.in(text).front() != '<') return;
  std::vector<ExpandedTokens> parts = list_in(configuration.rest.subspan(1)).items;
  configuration.items.erase(configuration.items.begin() + 1);
  parts.insert(parts.end(), configuration.items.begin(), configuration.items.end());
  // A lone name stays, as a template's argument may be deduced from it.
  for (const ExpandedTokens part : parts) {
    if (part.size() > 1) overwrite(text, {part.front().range.begin, part.back().range.end}, "_");
  }
}

}  // namespace

std::string with_launches_simplified(const TranslationUnit& unit, const Outline& outline) {
  std::string text(unit.text);
  for (const Declaration& declaration : outline.declarations) {
    const ExpandedTokens tokens = unit.tokens_in(declaration.range);
    const auto body = std::ranges::find(tokens, "{", &ExpandedToken::word);
    if (!has_word(tokens, "<<<") || body == tokens.end()) continue;
    if (declaration.names.empty() || declaration.kind == Declaration::Kind::host_other)
      overwrite(text, {declaration.range.begin, body->range.begin},
                fmt::format("int _{:x}()", declaration.range.begin));
    for (std::size_t i = 0; i + 2 < tokens.size(); ++i) {
      if (tokens[i].word == "<<<") simplify_launch(text, tokens[i], tokens.subspan(i + 1));
      // Only the head of a loop over a range has no semicolon.
      const List head = tokens[i].word == "for" ? list_in(tokens.subspan(i + 2)) : List();
      if (!head.rest.empty()) blank(text, {tokens[i].range.begin, head.rest.front().range.begin});
    }
  }
  return text;
}

}  // namespace gridscope::parser
