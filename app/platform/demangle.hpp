#pragma once

#include <string>

namespace gridscope {

/// `void ns::k<int>(int*)`; the symbol itself if it is not mangled.
std::string demangled(const std::string& symbol);

}  // namespace gridscope
