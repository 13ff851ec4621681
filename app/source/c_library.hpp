#pragma once

// assets/include/c_library.cuh stands in for the C library's headers. It declares one name on each line.

#include <string>
#include <string_view>

#include "app/source/outline.hpp"

namespace gridscope {

NameSet names_in_c_library(std::string_view library);

/// Empties the lines of the names that a source declares for itself.
std::string c_library_without(std::string_view library, const NameSet& names);

}  // namespace gridscope
