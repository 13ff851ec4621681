#include "app/platform/process/child.hpp"

#include <fcntl.h>
#include <poll.h>
#include <spawn.h>
#include <sys/socket.h>
#include <sys/wait.h>
#include <unistd.h>

#include <array>
#include <csignal>
#include <cstring>
#include <utility>

#include "app/base/error.hpp"

namespace gridscope {
namespace {

/// The number is high, to keep clear of the descriptors that programs take for granted.
constexpr int childs_channel = 100;

std::vector<char*> pointers_to(std::vector<std::string>& texts) {
  std::vector<char*> pointers(texts.size() + 1);
  for (std::size_t i = 0; i < texts.size(); ++i) pointers[i] = texts[i].data();
  return pointers;
}

/// Returns 0 or the error's number.
int spawn(const Child::Setup& setup, int channel, int output, pid_t& process) {
  std::vector<std::string> arguments = setup.arguments;
  std::vector<std::string> variables = {fmt::format("{}={}", setup.channel_variable, childs_channel)};
  for (char** variable = environ; *variable != nullptr; ++variable) variables.emplace_back(*variable);
  posix_spawn_file_actions_t actions;
  posix_spawnattr_t attributes;
  posix_spawn_file_actions_init(&actions);
  posix_spawnattr_init(&attributes);
  posix_spawn_file_actions_adddup2(&actions, channel, childs_channel);
  if (!setup.folder.empty()) posix_spawn_file_actions_addchdir_np(&actions, setup.folder.c_str());
  if (setup.on_output) {
    posix_spawn_file_actions_addopen(&actions, STDIN_FILENO, "/dev/null", O_RDONLY, 0);
    for (const int stream : {STDOUT_FILENO, STDERR_FILENO}) posix_spawn_file_actions_adddup2(&actions, output, stream);
    posix_spawnattr_setflags(&attributes, POSIX_SPAWN_SETPGROUP);
  }
  const int failure = posix_spawn(&process, setup.program.c_str(), &actions, &attributes, pointers_to(arguments).data(),
                                  pointers_to(variables).data());
  posix_spawnattr_destroy(&attributes);
  posix_spawn_file_actions_destroy(&actions);
  return failure;
}

/// Passes the output on until it ends. After a stop, it passes on only what is already there.
void listen_to(int output, const std::function<void(std::string_view)>& on_output, const std::stop_token& stop) {
  constexpr int milliseconds_between_looks = 50;
  std::array<char, 1 << 16> buffer{};
  for (pollfd wanted{output, POLLIN, 0};;) {
    const bool last = stop.stop_requested();
    if (poll(&wanted, 1, last ? 0 : milliseconds_between_looks) > 0) {
      const ssize_t count = read(output, buffer.data(), buffer.size());
      if (count <= 0) break;
      on_output({buffer.data(), static_cast<std::size_t>(count)});
    }
    if (last) break;
  }
  close(output);
}

}  // namespace

Child::Child(const Setup& setup, const std::stop_token& stop) : leads_(setup.on_output != nullptr) {
  std::array<int, 2> channel = {-1, -1};
  std::array<int, 2> output = {-1, -1};
  const bool opened = socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, channel.data()) == 0 &&
                      (!leads_ || pipe2(output.data(), O_CLOEXEC) == 0);
  const int failure = opened ? spawn(setup, channel[1], output[1], process_) : errno;
  for (const int childs : {channel[1], output[1]}) close(childs);
  if (failure != 0) {
    for (const int own : {channel[0], output[0]}) close(own);
    throw Error("Cannot run {}: {}.", setup.program.string(), std::generic_category().message(failure));
  }
  channel_ = channel[0];
  if (leads_) {
    listener_ = std::jthread([from = output[0], on_output = setup.on_output](const std::stop_token& done) {
      listen_to(from, on_output, done);
    });
  }
  on_stop_.emplace(stop, [this] { kill(); });
}

Child::~Child() {
  if (process_ != 0) {
    kill();
    wait();
  }
  close(channel_);
}

void Child::kill() const {
  ::kill(leads_ ? -process_ : process_, SIGKILL);
  // A process that the child started may hold the other end.
  shutdown(channel_, SHUT_RDWR);
}

void Child::send(std::span<const std::byte> bytes) const {
  while (!bytes.empty()) {
    const ssize_t count = ::send(channel_, bytes.data(), bytes.size(), MSG_NOSIGNAL);
    if (count < 0 && errno != EINTR) throw Gone();
    bytes = bytes.subspan(std::max<ssize_t>(count, 0));
  }
}

void Child::receive(std::span<std::byte> bytes) const {
  while (!bytes.empty()) {
    const ssize_t count = recv(channel_, bytes.data(), bytes.size(), 0);
    if (count == 0 || (count < 0 && errno != EINTR)) throw Gone();
    bytes = bytes.subspan(std::max<ssize_t>(count, 0));
  }
}

bool Child::Ending::was_interrupted() const { return signal == SIGINT; }

Child::Ending Child::wait() {
  // The child is not reaped until nothing can signal it any more, so that no other process gets its number meanwhile.
  siginfo_t end{};
  while (waitid(P_PID, process_, &end, WEXITED | WNOWAIT) != 0 && errno == EINTR) {
  }
  on_stop_.reset();
  waitpid(std::exchange(process_, 0), nullptr, 0);
  listener_ = {};
  return end.si_code == CLD_EXITED ? Ending{end.si_status} : Ending{0, end.si_status, strsignal(end.si_status)};
}

}  // namespace gridscope
