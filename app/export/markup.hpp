#pragma once

#include <string>
#include <string_view>

namespace gridscope {

/// Returns any bytes as text that can stand between two tags of XML or HTML.
std::string markup_text(std::string_view text);

}  // namespace gridscope
