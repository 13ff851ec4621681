#pragma once

#include <string>
#include <vector>

#include "app/scene/document.hpp"

namespace gridscope {

/// The arguments that give this document, but for its title and note. The kernel must be a lesson's.
std::vector<std::string> arguments_for(const Document& document);

/// One line for a POSIX shell, in which each word stays one word and plain text.
std::string shell_line(const std::vector<std::string>& words);

}  // namespace gridscope
