#pragma once

#include <chrono>
#include <cstddef>
#include <optional>
#include <stop_token>
#include <string>
#include <string_view>
#include <vector>

#include "app/base/dim3.hpp"
#include "app/platform/process/process.hpp"
#include "app/program/diagnostic.hpp"
#include "app/program/program.hpp"
#include "app/source/child_limits.hpp"

namespace gridscope {

struct NvrtcEntry {
  std::string symbol;
  int line = 0;
  /// This is the first instance that names the kernel without a cast, or else the demangled symbol: `ns::k(float*,
  /// int)`.
  std::string signature;
};

struct NvrtcOutput {
  /// The PTX is empty if the text was rejected. Then one of the diagnostics is an error.
  std::string ptx;
  std::vector<NvrtcEntry> entries;
  std::vector<Diagnostic> diagnostics;
};

/// One run of NVRTC, in a child process that can open no file. The child loads NVRTC while the caller prepares the
/// input.
class Nvrtc {
 public:
  explicit Nvrtc(std::chrono::milliseconds limit = compile_time_limit);

  NvrtcOutput compile(const NvrtcInput& input, const std::stop_token& stop = {});
  /// Runs the optimiser and the assembler too, for a compute capability such as 86.
  Optimised optimise(const NvrtcInput& input, const std::string& symbol, int capability, const std::stop_token& stop);

 private:
  ProcessResult run(const NvrtcInput& input, const std::string& target, const std::stop_token& stop);

  Process child_;
};

/// Throws unless the parser or the compiler either succeeded or rejected the source.
void require_an_answer(const ProcessResult& result);

/// Reads a kernel's registers and shared memory from what the assembler says with `-v`, if the kernel is there.
std::optional<Optimised> usage_in(std::string_view log, const std::string& symbol);

inline Optimised optimise(const NvrtcInput& input, const std::string& symbol, int capability,
                          const std::stop_token& stop = {}) {
  return Nvrtc().optimise(input, symbol, capability, stop);
}

}  // namespace gridscope
