#pragma once

#include <chrono>
#include <cstddef>
#include <filesystem>
#include <memory>
#include <stop_token>
#include <string>
#include <string_view>
#include <vector>

struct reproc_t;

namespace gridscope {

struct ProcessResult {
  bool timed_out = false;
  /// If a signal ended the process, the status is 128 plus that signal's number.
  int status = 0;
  /// The process ended on a bad address or an abort. Any other signal has killed it from outside.
  bool crashed = false;
  int signal = 0;
  std::string out;
  std::string err;
};

/// A command that has been started and waits for its input. Starting it early hides the time that it takes to load.
class Process {
 public:
  /// The process is killed at the time limit, or when this object ends.
  Process(const std::vector<std::string>& command, std::chrono::milliseconds limit);
  ~Process();
  Process(const Process&) = delete;
  Process& operator=(const Process&) = delete;

  /// Puts `input` on its stdin and waits for its end. On `stop` it kills the process and throws `Cancelled`.
  ProcessResult finish(std::string_view input, const std::stop_token& stop = {});

 private:
  std::string program_;
  std::unique_ptr<reproc_t, reproc_t* (*)(reproc_t*)> child_;
  int input_ = -1;
};

inline ProcessResult run_process(const std::vector<std::string>& command, std::string_view input,
                                 std::chrono::milliseconds limit, const std::stop_token& stop = {}) {
  return Process(command, limit).finish(input, stop);
}

/// Turns this process into `program`. Returns only by throwing.
[[noreturn]] void become(const std::filesystem::path& program, const std::vector<std::string>& arguments);

}  // namespace gridscope
