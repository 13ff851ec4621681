#pragma once

#include <string>
#include <vector>

#include "app/scene/document.hpp"

namespace gridscope {

/// Returns the arguments that give this document, without its title and note. The kernel must be a lesson's.
std::vector<std::string> arguments_for(const Document& document);

/// Returns one line for a POSIX shell, in which each word stays one word and plain text.
std::string shell_line(const std::vector<std::string>& words);

}  // namespace gridscope
