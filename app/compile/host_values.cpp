#include "app/compile/host_values.hpp"

#include <algorithm>

#include "app/base/words.hpp"
#include "app/compile/integer_expression.hpp"

namespace gridscope {
namespace {

/// Nothing worth knowing is spread over more tokens than this.
constexpr std::size_t reach = 200;

bool is_type_word(Tokens code, std::size_t i) {
  return i < code.size() && code[i].kind == CppToken::Kind::name &&
         !is_any_of(code[i].text, {"return", "else", "case", "do"});
}

/// The first token of the statement, or of the first parameter, that `position` is in.
std::size_t statement_start(Tokens code, std::size_t position) {
  int depth = 0;
  for (std::size_t i = position; i > 0 && position - i < reach; --i) {
    const std::string_view text = code[i - 1].text;
    depth += text == ")" ? 1 : text == "(" ? -1 : 0;
    if (depth < 0 || is_any_of(text, {";", "{"}) || (text == "}" && code[i].text != ",")) return i;
  }
  return position < reach ? 0 : position;
}

/// The words of the type that the name at `position` is declared with. Empty if it is only used there.
Tokens declared_type(Tokens code, std::size_t position) {
  std::size_t end = position;
  while (position - end < 3 && is_any_of(text_at(code, end - 1), {"*", "__restrict__"})) --end;
  const std::size_t first = statement_start(code, end);
  if (text_at(code, end - 1) == ",") {
    // The `b` of `int a = 1, b = 2` has the type of `a`.
    for (end = first; is_type_word(code, end) && (is_type_word(code, end + 1) || text_at(code, end + 1) == "*");) ++end;
    return code.subspan(first, end - first);
  }
  std::size_t start = end;
  while (start > first && (is_type_word(code, start - 1) || code[start - 1].text == "::")) --start;
  // The `n * size` of an argument is no declaration.
  const bool product = end < position && ((start > first && code[start - 1].text != ",") ||
                                          !is_any_of(text_at(code, position + 1), {";", "=", ",", ")", "["}));
  return product || text_at(code, end - 1) == "::" ? Tokens() : code.subspan(start, end - start);
}

bool may_change(Tokens code, std::size_t position) {
  const std::string_view next = text_at(code, position + 1);
  return is_any_of(next, {"=", "+=", "-=", "*=", "/=", "%=", "&=", "|=", "++", "--"}) ||
         (is_any_of(next, {"<<", ">>", "^"}) && text_at(code, position + 2) == "=") ||
         is_any_of(text_at(code, position - 1), {"&", "++", "--", ">>"});
}

}  // namespace

HostValues::HostValues(const Outline& outline)
    : code_(outline.preprocessed.code), macros_(outline.preprocessed.macros), places_(code_.size()) {
  for (const Declaration& each : outline.declarations) {
    const std::size_t start = each.tokens.data() - code_.data();
    const std::size_t end = start + each.tokens.size();
    std::vector<std::size_t> scope_ends = {each.parameters.empty() || each.tokens.back().text == ";" ? code_.size()
                                                                                                     : end};
    for (std::size_t i = end; i-- > start;) {
      if (code_[i].text == "}") scope_ends.push_back(i);
      if (code_[i].text == "{" && scope_ends.size() > 1) scope_ends.pop_back();
      places_[i] = {&each, scope_ends.back()};
    }
    // A prototype's parameters are in scope nowhere.
    if (each.kind == Declaration::Kind::neutral || each.tokens.back().text != ";") continue;
    for (const CppToken& token : each.parameters) places_[&token - code_.data()].scope_end = end;
  }
  for (std::size_t i = 0; i < code_.size(); ++i) {
    if (code_[i].kind == CppToken::Kind::name) mentions_[without_members(code_[i].text)].push_back(i);
  }
}

std::span<const std::size_t> HostValues::mentions(std::string_view name) const {
  const auto found = mentions_.find(name);
  return found == mentions_.end() ? std::span<const std::size_t>() : found->second;
}

std::optional<std::size_t> HostValues::definition(std::string_view name, std::size_t position) {
  std::optional<std::size_t> innermost;
  for (const std::size_t at : mentions(name)) {
    if (!spend(10)) return std::nullopt;
    if (at < position && position < places_[at].scope_end && !declared_type(code_, at).empty()) innermost = at;
  }
  return innermost;
}

std::optional<Dim3> HostValues::variable(std::string_view name, std::size_t position, int depth) {
  const std::optional<std::size_t> at = definition(name, position);
  if (!at) return std::nullopt;
  const Tokens type = declared_type(code_, *at);
  const bool constant = std::ranges::any_of(type, [](const CppToken& word) { return word.text.starts_with("const"); });
  const auto changes = [&](std::size_t i) { return i > *at && i < places_[*at].scope_end && may_change(code_, i); };
  if (!constant && std::ranges::any_of(mentions(name), changes)) return std::nullopt;

  const Tokens rest = code_.subspan(*at + 1, std::min(reach, code_.size() - *at - 1));
  const Tokens initialiser = split_outside_brackets(split_outside_brackets(rest, ";").front(), ",").front();
  if (text_at(initialiser, 0) == "=") return value(initialiser.subspan(1), *at, depth + 1);
  // `block(16, 16)` is `dim3(16, 16)`.
  std::vector<CppToken> construction = {{CppToken::Kind::name, "dim3", 0}};
  construction.insert(construction.end(), initialiser.begin(), initialiser.end());
  return value(construction, *at, depth + 1);
}

std::optional<Dim3> HostValues::value(Tokens expression, std::size_t position, int depth) {
  constexpr int deepest = 8;
  if (depth > deepest || !spend(reach)) return std::nullopt;
  const std::vector<CppToken> all = expanded(expression, macros_);
  if (all.size() == 1 && all[0].kind == CppToken::Kind::name && without_members(all[0].text) == all[0].text) {
    return variable(all[0].text, position, depth);
  }
  const ValueOfName value_of = [&](std::string_view name) -> std::optional<Count> {
    const std::string_view whole = without_members(name);
    const std::string_view member = name.substr(whole.size());
    const std::optional<Dim3> size =
        is_any_of(member, {"", ".x", ".y", ".z"}) ? variable(whole, position, depth) : std::nullopt;
    return size ? std::optional((*size)[member.empty() ? 0 : member.back() - 'x']) : std::nullopt;
  };
  std::vector<Tokens> sizes = {all};
  if (const std::size_t open = text_at(all, 0) == "dim3" ? 1 : 0; open == 1 || text_at(all, 0) == "{") {
    if (closing_bracket(all, open) != all.size() - 1) return std::nullopt;
    sizes = split_outside_brackets(Tokens(all).subspan(open + 1, all.size() - open - 2), ",");
  }
  Dim3 size;
  for (int axis = 0; axis < std::ssize(sizes); ++axis) {
    const std::optional<Count> count = axis < axes ? integer_value(sizes[axis], value_of) : std::nullopt;
    if (!count) return std::nullopt;
    size[axis] = *count;
  }
  return size;
}

std::string HostValues::base_type(std::string_view name, std::size_t position) {
  const std::optional<std::size_t> at = definition(name, position);
  Tokens type = at ? declared_type(code_, *at) : Tokens();
  while (is_any_of(text_at(type, 0), {"const", "constexpr", "static", "auto"})) type = type.subspan(1);
  return quoted_on_one_line(type);
}

}  // namespace gridscope
