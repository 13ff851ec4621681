#include "app/scene/edit/option_text.hpp"

#include <fmt/ranges.h>

#include "app/base/words.hpp"
#include "app/scene/edit/fills.hpp"
#include "app/scene/sizes.hpp"

namespace gridscope {

std::pair<std::string, std::string> split_pair(std::string_view pair) {
  const std::size_t equals = pair.find('=');
  if (equals == std::string_view::npos) throw Error("'{}' needs the form NAME=VALUE.", pair);
  const std::string_view value = pair.substr(equals + 1);
  return {std::string(trimmed(pair.substr(0, equals))),
          std::string(value.starts_with(text_fill) ? value : trimmed(value))};
}

double number_in(std::string_view text, double lowest, double highest) {
  text = trimmed(text);
  const std::optional<double> value = as_real(text);
  if (value && *value >= lowest && *value <= highest) return *value;
  throw Error("'{}' is not a number from {} to {}.", text, lowest, highest);
}

std::string choices_of(std::span<const std::string_view> names) { return listed({names.begin(), names.end()}, "or"); }

std::string form_of(std::span<const std::string_view> names) { return fmt::to_string(fmt::join(names, "|")); }

}  // namespace gridscope
