#pragma once

#include <string>
#include <vector>

#include "app/compile/device_code.hpp"
#include "app/compile/nvrtc/nvrtc.hpp"

namespace gridscope {

/// Puts those of `assets/include` that the code has a use for ahead of it, each under its own file name.
NvrtcInput with_stand_ins(const DeviceCode& code, const Macros& macros);

/// Those of the headers, as written, that device code may miss something from.
std::vector<std::string> unread_headers(const std::vector<std::string>& headers);

}  // namespace gridscope
