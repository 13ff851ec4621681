#pragma once

#include <functional>
#include <optional>
#include <span>
#include <string_view>

#include "app/base/dim3.hpp"
#include "app/source/cpp_tokens.hpp"

namespace gridscope {

using ValueOfName = std::function<std::optional<Count>(std::string_view)>;

/// Plain arithmetic on `int`s, as in an `#if` or the size of a block. Empty for anything else, or anything long.
std::optional<Count> integer_value(std::span<const CppToken> tokens, const ValueOfName& value_of);

}  // namespace gridscope
