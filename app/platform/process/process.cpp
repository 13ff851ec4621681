#include "app/platform/process/process.hpp"

#include <unistd.h>

#include <cerrno>
#include <csignal>
#include <cstdio>
#include <memory>
#include <reproc++/drain.hpp>
#include <system_error>
#include <tuple>

#include "app/base/error.hpp"

namespace gridscope {

ProcessResult run_process(const std::vector<std::string>& command, std::string_view input,
                          std::chrono::milliseconds limit, const std::stop_token& stop) {
  reproc::options options;
  options.deadline = std::chrono::duration_cast<reproc::milliseconds>(limit);
  options.stop = {.first = {reproc::stop::wait, reproc::deadline}, .second = {reproc::stop::kill, reproc::infinite}};
  options.redirect.err.type = reproc::redirect::pipe;
  // A file, as a pipe would hold only so much and would kill us if the child died before reading it.
  const std::unique_ptr<std::FILE, int (*)(std::FILE*)> file(std::tmpfile(), std::fclose);
  if (!file || std::fwrite(input.data(), 1, input.size(), file.get()) != input.size() ||
      std::fseek(file.get(), 0, SEEK_SET) != 0) {
    throw Error("Cannot write a temporary file: {}.", std::generic_category().message(errno));
  }
  options.redirect.in.file = file.get();

  ProcessResult result;
  reproc::process child;
  std::error_code failure = child.start(command, options);
  if (!failure) {
    // By its number, as `child` is empty while reproc polls it.
    const std::stop_callback on_stop(stop, [number = child.pid().first] { kill(number, SIGKILL); });
    failure = reproc::drain(child, reproc::sink::string(result.out), reproc::sink::string(result.err));
  }
  if (stop.stop_requested()) throw Cancelled();
  if (!failure) std::tie(result.status, failure) = child.stop(options.stop);
  result.timed_out = failure == std::errc::timed_out;
  if (failure && !result.timed_out) throw Error("Cannot run {}: {}.", command.front(), failure.message());
  return result;
}

void become(const std::filesystem::path& program, const std::vector<std::string>& arguments) {
  std::vector<char*> argv = {const_cast<char*>(program.c_str())};
  for (const std::string& argument : arguments) argv.push_back(const_cast<char*>(argument.c_str()));
  argv.push_back(nullptr);
  execv(program.c_str(), argv.data());
  throw Error("Cannot run {}: {}.", program.string(), std::generic_category().message(errno));
}

}  // namespace gridscope
