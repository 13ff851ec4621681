#pragma once

// The parser and the compiler are child processes. These are their limits and their exit statuses.

#include <chrono>
#include <cstddef>

namespace gridscope {

inline constexpr std::chrono::seconds compile_time_limit{10};
inline constexpr std::size_t compile_memory_limit = std::size_t{2} << 30;

inline constexpr int status_rejected = 1;
inline constexpr int status_out_of_memory = 2;
inline constexpr int status_broken = 3;

}  // namespace gridscope
