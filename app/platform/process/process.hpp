#pragma once

#include <chrono>
#include <cstddef>
#include <filesystem>
#include <stop_token>
#include <string>
#include <string_view>
#include <vector>

namespace gridscope {

struct ProcessResult {
  bool timed_out = false;
  /// 128 plus the signal's number if one ended it.
  int status = 0;
  std::string out;
  std::string err;
};

/// Runs `command` with `input` on its stdin, and kills it at the time limit. On `stop` it kills it and throws
/// `Cancelled`.
ProcessResult run_process(const std::vector<std::string>& command, std::string_view input,
                          std::chrono::milliseconds limit, const std::stop_token& stop = {});

/// Turns this process into `program`. Returns only by throwing.
[[noreturn]] void become(const std::filesystem::path& program, const std::vector<std::string>& arguments);

}  // namespace gridscope
