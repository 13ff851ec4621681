#pragma once

#include <string>
#include <string_view>

namespace gridscope {

/// Returns any bytes as text that can stand between two tags of XML or HTML.
std::string markup_text(std::string_view text);

/// Does the same for the value of an attribute in double quotes.
std::string attribute_text(std::string_view text);

std::string base64_of(std::string_view bytes);

}  // namespace gridscope
