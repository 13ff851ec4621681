#pragma once

#include <map>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "app/base/dim3.hpp"
#include "app/compile/device_code.hpp"

namespace gridscope {

/// What can be told about host code without compiling it, since it may not compile. Each answer is empty when in
/// doubt, and all of them are after a fixed amount of work. A position counts the tokens of the outline's code.
class HostValues {
 public:
  explicit HostValues(const Outline& outline);

  std::span<const std::size_t> mentions(std::string_view name) const;
  const Declaration& declaration_at(std::size_t position) const { return *places_[position].declaration; }

  /// Of an integer or a `dim3` that is made of literals, macros, and variables that never change.
  std::optional<Dim3> value(Tokens expression, std::size_t position, int depth = 0);
  /// The `int` of `const int* name`.
  std::string base_type(std::string_view name, std::size_t position);

  /// Whether there is still time for this many steps.
  bool spend(std::size_t steps) { return (steps_ += steps) < most_steps; }

 private:
  static constexpr std::size_t most_steps = 1'000'000;

  struct Place {
    const Declaration* declaration = nullptr;
    /// Where a name that is declared here goes out of scope.
    std::size_t scope_end = 0;
  };

  std::optional<std::size_t> definition(std::string_view name, std::size_t position);
  std::optional<Dim3> variable(std::string_view name, std::size_t position, int depth);

  Tokens code_;
  const Macros& macros_;
  std::vector<Place> places_;
  std::map<std::string_view, std::vector<std::size_t>> mentions_;
  std::size_t steps_ = 0;
};

}  // namespace gridscope
