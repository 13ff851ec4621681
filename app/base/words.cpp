#include "app/base/words.hpp"

#include <fmt/format.h>
#include <utf8.h>

#include <algorithm>
#include <cmath>
#include <locale>

namespace gridscope {

std::string grouped(Count number) {
  return number < 0 ? "-" + fmt::to_string(fmt::group_digits(0 - static_cast<std::uint64_t>(number)))
                    : fmt::to_string(fmt::group_digits(number));
}

std::string counted(Count number, std::string_view noun) {
  return fmt::format("{} {}{}", grouped(number), noun, agreeing(number, "", "s"));
}

std::string_view agreeing(Count number, std::string_view one, std::string_view many) {
  return number == 1 ? one : many;
}

std::string product_text(const Dim3& size, int rank) {
  std::string text = grouped(size.x);
  for (int axis = 1; axis < rank; ++axis) text += " × " + grouped(size[axis]);
  return text;
}

std::string position_text(const Dim3& position, int rank) {
  std::string text = std::to_string(position.x);
  for (int axis = 1; axis < rank; ++axis) text += fmt::format(", {}", position[axis]);
  return rank == 1 ? text : "(" + text + ")";
}

std::string compact(const Dim3& position, int rank) {
  std::string text = position_text(position, rank);
  std::erase_if(text, [](char c) { return c == ' ' || c == '(' || c == ')'; });
  return text;
}

std::string listed(const std::vector<std::string>& items, std::string_view last_word) {
  std::string text;
  for (std::size_t i = 0; i < items.size(); ++i) {
    if (i > 0) text += i + 1 == items.size() ? fmt::format(" {} ", last_word) : ", ";
    text += items[i];
  }
  return text;
}

bool is_any_of(std::string_view text, std::initializer_list<std::string_view> choices) {
  return std::ranges::find(choices, text) != choices.end();
}

std::string_view trimmed(std::string_view text) {
  constexpr std::string_view blanks = " \t\r\n";
  const std::size_t first = text.find_first_not_of(blanks);
  return first == std::string_view::npos ? "" : text.substr(first, text.find_last_not_of(blanks) - first + 1);
}

std::vector<std::string_view> lines_of(std::string_view text) {
  std::vector<std::string_view> lines;
  while (!text.empty()) {
    const std::size_t end = std::min(text.find('\n'), text.size());
    lines.push_back(text.substr(0, end));
    if (lines.back().ends_with('\r')) lines.back().remove_suffix(1);
    text.remove_prefix(std::min(end + 1, text.size()));
  }
  return lines;
}

std::string lower_case(std::string_view text) {
  std::string lowered(text);
  for (char& c : lowered) c = std::tolower(c, std::locale::classic());
  return lowered;
}

std::string capitalised(std::string text) {
  if (!text.empty()) text[0] = std::toupper(text[0], std::locale::classic());
  return text;
}

std::string on_one_line(std::string_view printed) {
  std::string text = utf8::replace_invalid(printed.substr(0, printed.find_last_not_of("\n\r ") + 1));
  std::ranges::replace_if(text, [](unsigned char c) { return c < ' ' || c == 0x7f; }, ' ');
  return text;
}

std::string percent(double share) {
  if (share > 0 && share < 0.001) return "<0.1%";
  if (share < 1 && share > 0.999) return ">99.9%";
  return fmt::format("{:g}%", std::round(share * 1000) / 10);
}

std::string bytes_text(Count bytes) {
  const auto amount = static_cast<double>(bytes);
  if (amount < 1e5) return counted(bytes, "byte");
  if (amount < 1e9) return fmt::format("{:.1f} MB", amount / 1e6);
  return amount < 1e12 ? fmt::format("{:.1f} GB", amount / 1e9) : fmt::format("{:.1f} TB", amount / 1e12);
}

}  // namespace gridscope
