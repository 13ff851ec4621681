#pragma once

// A scene stands alone, so it holds the user's own headers too. Their copies follow the source, each inside `#if 0`.
// That keeps the file's line numbers, and no other compiler minds them.

#include <map>
#include <string>
#include <string_view>

namespace gridscope {

/// The key is the header as an `#include` writes it, such as `"sizes.h"`.
using HeaderCopies = std::map<std::string, std::string, std::less<>>;

/// The copy with this key has the macros of `-D`, and goes ahead of the source.
inline constexpr std::string_view definitions_name = "-D";

std::string with_header_copies(std::string_view source, const HeaderCopies& copies);
HeaderCopies header_copies_in(std::string_view source);
std::string_view without_header_copies(std::string_view source);

}  // namespace gridscope
