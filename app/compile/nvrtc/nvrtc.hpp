#pragma once

#include <chrono>
#include <cstddef>
#include <optional>
#include <stop_token>
#include <string>
#include <string_view>
#include <vector>

#include "app/base/dim3.hpp"
#include "app/program/diagnostic.hpp"
#include "app/program/program.hpp"

namespace gridscope {

inline constexpr std::chrono::seconds compile_time_limit{10};
inline constexpr std::size_t compile_memory_limit = std::size_t{2} << 30;

/// How gridscope-compile ends, if it does not succeed or crash.
inline constexpr int status_rejected = 1;
inline constexpr int status_out_of_memory = 2;
inline constexpr int status_broken = 3;

struct NvrtcEntry {
  std::string symbol;
  int line = 0;
  /// The first of the instances that names it without a cast, or else the demangled symbol: `ns::k(float*, int)`.
  std::string signature;
};

struct NvrtcOutput {
  /// Empty if the text was rejected. Then one of the diagnostics is an error.
  std::string ptx;
  std::vector<NvrtcEntry> entries;
  std::vector<Diagnostic> diagnostics;
};

/// Runs NVRTC in a child process that can open no file, under the limits above.
NvrtcOutput run_nvrtc(const NvrtcInput& input, std::chrono::steady_clock::time_point deadline,
                      const std::stop_token& stop = {});

/// The registers and shared memory of a kernel, from what the assembler says with `-v`. Empty if it is not there.
std::optional<Optimised> usage_in(std::string_view log, const std::string& symbol);

/// The same child, with the optimiser and the assembler for a compute capability such as 86.
Optimised optimise(const NvrtcInput& input, const std::string& symbol, int capability,
                   const std::stop_token& stop = {});

}  // namespace gridscope
