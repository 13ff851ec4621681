#pragma once

#include <map>
#include <optional>
#include <set>
#include <string>

#include "app/source/outline.hpp"

namespace gridscope {

/// A value is known by its position in `Outline::host_values`.
using HostValues = std::set<std::size_t>;
using HostNames = std::map<std::size_t, std::string>;

/// Returns the value that a formula only passes on, through any number of variables.
std::optional<std::size_t> origin_of(const HostFormula& formula, const Outline& outline);

/// Returns the values that a formula is made of. Those in `names` are not taken apart.
HostValues values_in(const HostFormula& formula, const Outline& outline, const HostNames& names = {});

/// Returns the formula as C++, with `names` for some values and all others written out. What is not known stays as
/// `unknown_mark`.
std::string expanded(const HostFormula& formula, const Outline& outline, const HostNames& names);

/// Returns the value of a formula that is a number or names one.
std::optional<Count> number_in(const HostFormula& formula, const Outline& outline);

}  // namespace gridscope
