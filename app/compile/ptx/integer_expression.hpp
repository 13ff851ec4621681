#pragma once

#include <functional>
#include <optional>
#include <span>
#include <string_view>

#include "app/base/dim3.hpp"
#include "app/source/cpp_tokens.hpp"

namespace gridscope {

using ValueOfName = std::function<std::optional<Count>(std::string_view)>;

/// Evaluates one of PTX's constant expressions, which have C's operators. Returns nothing for anything else, or
/// anything long.
std::optional<Count> integer_value(std::span<const CppToken> tokens, const ValueOfName& value_of);

}  // namespace gridscope
