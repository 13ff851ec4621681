#pragma once

// NVRTC rejects all host code, even a declaration. So it is given only what the device code leads to.

#include <set>
#include <string>
#include <string_view>
#include <vector>

#include "app/source/syntax.hpp"

namespace gridscope {

using DeclarationSet = std::set<const Declaration*>;

struct DeviceCode {
  /// The source has spaces for all the rest, so that each line and column stays where it was.
  std::string text;
  DeclarationSet kept;
  /// Every name that the text mentions, itself or through macros.
  NameSet used;
};

/// This macro has as many letters as `constexpr`, and takes its place on a function that names no execution space.
inline constexpr std::string_view device_constexpr = "__dconst_";

/// Keeps what is marked for the GPU and not `left_out`, and the types and constants that it or `wanted` leads to.
DeviceCode device_code(const Syntax& syntax, const DeclarationSet& left_out, std::vector<std::string_view> wanted);

}  // namespace gridscope
