#pragma once

#include "app/trace/trace.hpp"

namespace gridscope {

enum class Moment : std::uint8_t { before, after };

/// Returns these elements of a global or constant array, as they are before or after the launch.
std::vector<std::byte> bytes_of(const Trace& trace, std::size_t array, const Range& elements, Moment moment);

}  // namespace gridscope
