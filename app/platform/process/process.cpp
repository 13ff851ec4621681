#include "app/platform/process/process.hpp"

#include <reproc/drain.h>
#include <sys/socket.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <cerrno>
#include <csignal>
#include <system_error>
#include <thread>

#include "app/base/error.hpp"

namespace gridscope {
namespace {

[[noreturn]] void throw_cannot_run(const std::string& program, int error) {
  throw Error("Cannot run {}: {}.", program, std::generic_category().message(error));
}

reproc_sink sink_into(std::string& text) {
  const auto append = [](REPROC_STREAM /*stream*/, const std::uint8_t* bytes, std::size_t size, void* target) {
    static_cast<std::string*>(target)->append(bytes, bytes + size);
    return 0;
  };
  return {append, &text};
}

}  // namespace

Process::Process(const std::vector<std::string>& command, std::chrono::milliseconds limit)
    : program_(command.front()), child_(reproc_new(), reproc_destroy) {
  // Writing to a pipe would kill this process if the child had died. Writing to a socket only fails.
  std::array<int, 2> ends{};
  if (socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, ends.data()) != 0) throw_cannot_run(program_, errno);
  reproc_options options{};
  // A deadline of 0 would be none.
  options.deadline = static_cast<int>(std::max<std::int64_t>(limit.count(), 1));
  options.stop.first = {REPROC_STOP_KILL, REPROC_INFINITE};
  options.redirect.in.handle = ends[1];
  options.redirect.err.type = REPROC_REDIRECT_PIPE;
  // A compiler spends a fifth of its time on page faults, unless malloc asks for huge pages.
  constexpr std::array<const char*, 2> environment = {"GLIBC_TUNABLES=glibc.malloc.hugetlb=1"};
  options.env.extra = environment.data();
  std::vector<const char*> words(command.size() + 1);
  std::ranges::transform(command, words.begin(), &std::string::c_str);
  const int started = reproc_start(child_.get(), words.data(), options);
  close(ends[1]);
  if (started < 0) {
    close(ends[0]);
    throw_cannot_run(program_, -started);
  }
  input_ = ends[0];
}

Process::~Process() { close(input_); }

ProcessResult Process::finish(std::string_view input, const std::stop_token& stop) {
  const std::jthread feeder([&] {
    for (ssize_t sent = 0; !input.empty() && (sent = send(input_, input.data(), input.size(), MSG_NOSIGNAL)) > 0;)
      input.remove_prefix(sent);
    shutdown(input_, SHUT_WR);
  });
  ProcessResult result;
  int answer = 0;
  {
    const std::stop_callback on_stop(stop, [number = reproc_pid(child_.get())] { kill(number, SIGKILL); });
    answer = reproc_drain(child_.get(), sink_into(result.out), sink_into(result.err));
  }
  if (answer >= 0) answer = reproc_wait(child_.get(), REPROC_DEADLINE);
  // This frees the feeder if the child has not read all of its input.
  shutdown(input_, SHUT_RDWR);
  if (stop.stop_requested()) throw Cancelled();
  result.timed_out = answer == REPROC_ETIMEDOUT;
  if (answer < 0 && !result.timed_out) throw_cannot_run(program_, -answer);
  result.status = std::max(answer, 0);
  constexpr int signalled = 128;
  result.signal = std::max(result.status - signalled, 0);
  result.crashed = result.signal == SIGSEGV || result.signal == SIGABRT;
  return result;
}

void become(const std::filesystem::path& program, const std::vector<std::string>& arguments) {
  std::vector<char*> argv = {const_cast<char*>(program.c_str())};
  for (const std::string& argument : arguments) argv.push_back(const_cast<char*>(argument.c_str()));
  argv.push_back(nullptr);
  execv(program.c_str(), argv.data());
  throw_cannot_run(program.string(), errno);
}

}  // namespace gridscope
