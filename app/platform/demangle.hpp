#pragma once

#include <string>

namespace gridscope {

/// Returns a name such as `void ns::k<int>(int*)`, or the symbol itself if that is not mangled.
std::string demangled(const std::string& symbol);

}  // namespace gridscope
