#pragma once

// These functions name threads, elements and launches in sentences.

#include <string>

#include "app/trace/launch.hpp"

namespace gridscope {

/// Returns "thread 232 of block 3", or "thread (3, 2) of block (3, 0)".
std::string thread_name(const Launch& launch, Count thread);
/// These return "block (3, 0)" and "warp 2 of block 3".
std::string block_name(const Launch& launch, Count block);
std::string warp_name(const Launch& launch, Count warp);
/// Returns "C[1000]".
std::string element_name(const Array& array, Count element);
/// Returns "4 blocks × 256 threads = 1,024 threads".
std::string launch_arithmetic(const Launch& launch);

}  // namespace gridscope
