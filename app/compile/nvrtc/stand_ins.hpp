#pragma once

#include <string>
#include <vector>

#include "app/compile/device_code.hpp"
#include "app/program/program.hpp"

namespace gridscope {

/// Puts the files of assets/include/ that the code needs ahead of it, each under its own name.
NvrtcInput with_stand_ins(const DeviceCode& code, const Outline& outline);

/// Returns the included headers that device code may miss something from.
std::vector<std::string> unread_headers(const Outline& outline);

}  // namespace gridscope
