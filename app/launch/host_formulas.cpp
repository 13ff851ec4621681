#include "app/launch/host_formulas.hpp"

#include <ranges>
#include <regex>

#include "app/scene/sizes.hpp"

namespace gridscope {
namespace {

/// Calls `on_text` and `on_value` for the formula's parts in turn.
void for_each_part(const HostFormula& formula, const auto& on_text, const auto& on_value) {
  bool is_value = false;
  for (const auto part : std::views::split(formula, value_mark)) {
    const std::string_view text(part.begin(), part.end());
    is_value ? on_value(static_cast<std::size_t>(as_count(text).value_or(0))) : on_text(text);
    is_value = !is_value;
  }
}

std::optional<std::size_t> lone_value(const HostFormula& formula) {
  const bool is_lone =
      formula.size() > 2 && formula.front() == value_mark && formula.find(value_mark, 1) == formula.size() - 1;
  return is_lone ? std::optional<std::size_t>(as_count(formula.substr(1, formula.size() - 2)).value_or(0))
                 : std::nullopt;
}

/// Says whether the text has an operator outside all brackets.
bool needs_brackets(std::string_view text) {
  int depth = 0;
  return std::ranges::any_of(text, [&](char each) {
    depth += each == '(' ? 1 : each == ')' ? -1 : 0;
    return depth == 0 && (each == ' ' || each == '-');
  });
}

std::string written_out(const HostFormula& formula, const Outline& outline, const HostNames& names, int& values_left) {
  std::string text;
  for_each_part(
      formula, [&](std::string_view part) { text += part; },
      [&](std::size_t value) {
        if (names.contains(value)) return void(text += names.at(value));
        if (--values_left < 0) return void(text += unknown_mark);
        const std::string inner = written_out(outline.host_values[value].formula, outline, names, values_left);
        text += needs_brackets(inner) && !lone_value(formula) ? "(" + inner + ")" : inner;
      });
  return text;
}

/// Takes away the brackets that macros and functions leave around a lone name and around the whole.
std::string tidied(std::string text) {
  static const std::regex lone(R"((^|[^\w@])\(([\w.]+)\))");
  for (std::string before; before != text;) {
    before = text;
    text = std::regex_replace(text, lone, "$1$2");
    if (text.starts_with('(') && text.ends_with(')') && !needs_brackets(text)) text = text.substr(1, text.size() - 2);
  }
  return text;
}

}  // namespace

std::optional<std::size_t> origin_of(const HostFormula& formula, const Outline& outline) {
  std::optional<std::size_t> origin = lone_value(formula);
  HostValues seen;
  while (origin && seen.insert(*origin).second)
    origin = lone_value(outline.host_values[*origin].formula).value_or(*origin);
  return origin;
}

HostValues values_in(const HostFormula& formula, const Outline& outline, const HostNames& names) {
  HostValues values;
  for (std::vector pending = {&formula}; !pending.empty();) {
    const HostFormula& next = *pending.back();
    pending.pop_back();
    for_each_part(
        next, [](std::string_view) {},
        [&](std::size_t value) {
          if (values.insert(value).second && !names.contains(value))
            pending.push_back(&outline.host_values[value].formula);
        });
  }
  return values;
}

std::string expanded(const HostFormula& formula, const Outline& outline, const HostNames& names) {
  // A variable may be made of itself, and a few lines can name more values than any text could hold.
  int values_left = 64;
  return formula.empty() ? std::string{unknown_mark} : tidied(written_out(formula, outline, names, values_left));
}

std::optional<Count> number_in(const HostFormula& formula, const Outline& outline) {
  const std::optional<std::size_t> origin = origin_of(formula, outline);
  return origin ? outline.host_values[*origin].number : as_count(formula);
}

}  // namespace gridscope
