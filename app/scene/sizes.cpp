#include "app/scene/sizes.hpp"

#include <algorithm>
#include <charconv>
#include <cmath>
#include <regex>

#include "app/base/error.hpp"
#include "app/base/words.hpp"
#include "app/source/cpp_tokens.hpp"

namespace gridscope {
namespace {

/// Longer text is no size, and would overflow the stack of the regular expressions.
constexpr std::size_t longest_text = 1000;

std::string without(std::string_view text, std::string_view unwanted) {
  std::string kept(text);
  std::erase_if(kept, [&](char c) { return unwanted.find(c) != std::string_view::npos; });
  return kept;
}

template <class T>
std::optional<T> whole_text_as(std::string_view text) {
  T value{};
  const auto [end, failure] = std::from_chars(text.begin(), text.end(), value);
  return failure == std::errc() && end == text.end() ? std::optional(value) : std::nullopt;
}

std::optional<Count> as_plain_count(std::string_view text) {
  const std::string digits = without(trimmed(text), "'");
  if (digits.starts_with('-')) return std::nullopt;
  if (const std::optional<Count> whole = whole_text_as<Count>(digits)) return whole;
  // A point needs an exponent: "1.000" is one in England and a thousand in Germany.
  if (digits.find_first_of("eE") == std::string::npos) return std::nullopt;
  const std::optional<double> real = as_real(digits);
  if (!real || *real != std::floor(*real) || *real >= 0x1p63) return std::nullopt;
  return static_cast<Count>(*real);
}

Count count_or_throw(std::string_view text) {
  if (const std::optional<Count> count = as_count(text)) return *count;
  text = trimmed(text);
  if (text.empty()) throw Error("A number is missing.");
  if (text.starts_with('-')) throw Error("'{}' is negative, and a size cannot be.", text);
  if (as_real(text).value_or(0) >= 0x1p63) throw Error("'{}' is too large a number.", text);
  throw Error("'{}' is not a whole number such as 1000, 1e6 or 1<<20.", text);
}

/// Returns the tokens inside `(...)` or `dim3(...)`, if that is the whole text.
std::span<const CppToken> unwrapped(std::span<const CppToken> tokens) {
  const std::size_t open = !tokens.empty() && tokens[0].text == "dim3" ? 1 : 0;
  if (open < tokens.size() && closing_bracket(tokens, open) == tokens.size() - 1) {
    return tokens.subspan(open + 1, tokens.size() - open - 2);
  }
  return tokens;
}

}  // namespace

std::optional<double> as_real(std::string_view text) { return whole_text_as<double>(text); }

std::optional<Count> as_count(std::string_view text) {
  const std::size_t shift = text.find("<<");
  if (shift == std::string_view::npos) return as_plain_count(text);
  const std::optional<Count> base = as_plain_count(text.substr(0, shift));
  const std::optional<Count> bits = as_plain_count(text.substr(shift + 2));
  if (!base || !bits || *bits > 62 || *base > std::numeric_limits<Count>::max() >> *bits) return std::nullopt;
  return *base << *bits;
}

Count parse_count(std::string_view text) {
  static const std::regex in_thousands(R"([1-9]\d{0,2}([, ]\d{3})+)");
  const std::string number(trimmed(text.substr(0, longest_text)));
  return count_or_throw(std::regex_match(number, in_thousands) ? without(number, ", ") : number);
}

std::vector<std::string> split_dimensions(std::string_view text) {
  if (text.size() > longest_text) throw Error("A size is at most {} long.", counted(longest_text, "character"));
  static const std::regex only_numbers(R"(\s*\(?\s*(?!0[xX])\d(?:[\d\s'<eExX]|×)*\)?\s*)");
  static const std::regex times("[xX]|×");
  std::string listed_text(text);
  if (std::regex_match(listed_text, only_numbers)) listed_text = std::regex_replace(listed_text, times, ",");

  const std::vector<CppToken> tokens = cpp_tokens(listed_text);
  std::vector<std::string> parts;
  for (const std::span<const CppToken> part : split_outside_brackets(unwrapped(tokens), ",")) {
    parts.push_back(quoted_on_one_line(part));
    const std::string& last = parts.back();
    if (last.empty()) throw Error("A number is missing in '{}'.", text);
    if (last.size() > 1 && last[0] == '0' && last.find_first_not_of("0123456789") == std::string::npos) {
      throw Error(
          "'{}' in '{}' has a leading zero. Commas separate dimensions here: write a thousand as 1000 or 1'000.", last,
          text);
    }
  }
  if (parts.size() > axes) throw Error("'{}' has {} dimensions, and CUDA has three.", text, parts.size());
  return parts;
}

Shape parse_shape(std::string_view text) {
  const std::vector<std::string> parts = split_dimensions(text);
  Shape shape{.rank = static_cast<int>(parts.size())};
  for (int axis = 0; axis < shape.rank; ++axis) shape.size[axis] = count_or_throw(parts[axis]);
  return shape;
}

GridChoice parse_grid(std::string_view text) {
  const std::vector<std::string> parts = split_dimensions(text);
  GridChoice grid{.rank = static_cast<int>(parts.size())};
  std::ranges::replace_copy(parts, grid.expressions.begin(), std::string("auto"), std::string());
  return grid;
}

std::vector<std::string> grid_parts(const GridChoice& grid) {
  std::vector<std::string> parts(grid.expressions.begin(), grid.expressions.begin() + grid.rank);
  std::ranges::replace(parts, std::string(), std::string("auto"));
  return parts;
}

}  // namespace gridscope
