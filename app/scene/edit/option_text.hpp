#pragma once

// These functions read the values of options. Each throws a sentence that says what the text should have been.

#include <algorithm>
#include <span>
#include <string>
#include <string_view>
#include <utility>

#include "app/base/error.hpp"

namespace gridscope {

/// Runs the action, and puts the option's name in front of any error.
void on_behalf_of(std::string_view option, const auto& action) {
  try {
    action();
  } catch (const Error& error) {
    throw Error("{}: {}", option, error.what());
  }
}

/// Reads `NAME=VALUE`.
std::pair<std::string, std::string> split_pair(std::string_view pair);
double number_in(std::string_view text, double lowest, double highest);

/// Returns the names as a sentence lists them, or as a help page does: `a, b or c`, and `a|b|c`.
std::string choices_of(std::span<const std::string_view> names);
std::string form_of(std::span<const std::string_view> names);

template <class Enum>
Enum named(std::string_view text, std::span<const std::string_view> names) {
  const auto found = std::ranges::find(names, text);
  if (found == names.end()) throw Error("'{}' is not {}.", text, choices_of(names));
  return static_cast<Enum>(found - names.begin());
}

}  // namespace gridscope
