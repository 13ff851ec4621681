#pragma once

// NVRTC rejects all host code, even a declaration. So it is given only what the device code leads to.

#include <set>
#include <string>
#include <string_view>
#include <vector>

#include "app/compile/declarations.hpp"

namespace gridscope {

/// A source and its parts, which point into it.
struct Outline {
  explicit Outline(std::string_view text)
      : source(text),
        preprocessed(preprocess(text)),
        reader(preprocessed.macros),
        declarations(reader.read(preprocessed.code)) {}
  Outline(const Outline&) = delete;
  Outline& operator=(const Outline&) = delete;

  std::string_view source;
  Preprocessed preprocessed;
  DeclarationReader reader;
  std::vector<Declaration> declarations;
};

using Declarations = std::set<const Declaration*>;

struct DeviceCode {
  /// The source with spaces for all the rest, so that each line and column stays where it was.
  std::string text;
  Declarations kept;
  /// Every name that it mentions, itself or through macros.
  Names used;
  /// The types and variables that it declares.
  Names declared;
};

/// Nine letters, to take the place of `constexpr` on a function that names no execution space.
inline constexpr std::string_view device_constexpr = "__dconst_";

/// Keeps what is marked for the GPU and not `left_out`, and the types and constants that it or `wanted` leads to.
DeviceCode device_code(const Outline& outline, const Declarations& left_out, Tokens wanted);

}  // namespace gridscope
