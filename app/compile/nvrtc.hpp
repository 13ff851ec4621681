#pragma once

#include <chrono>
#include <cstddef>
#include <string>
#include <string_view>

#include "app/base/error.hpp"

namespace gridscope {

/// What the compiler's messages and the debug information call the user's source.
inline constexpr const char* source_file_name = "kernel.cu";

inline constexpr std::chrono::seconds compile_time_limit{10};
inline constexpr std::size_t compile_memory_limit = std::size_t{2} << 30;

/// The compiler rejected the source. `what()` is its own words.
struct CompileError : Error {
  using Error::Error;
};

/// Runs NVRTC in a child process under the limits above.
std::string compile_to_ptx(std::string_view source);

}  // namespace gridscope
