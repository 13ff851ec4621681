#include "app/platform/process/child.hpp"

#include <fcntl.h>
#include <poll.h>
#include <spawn.h>
#include <sys/mman.h>
#include <sys/socket.h>
#include <sys/wait.h>
#include <unistd.h>

#include <array>
#include <condition_variable>
#include <csignal>
#include <cstring>
#include <utility>

#include "app/base/error.hpp"
#include "app/platform/process/consumption.hpp"
#include "app/platform/process/word_list.hpp"

namespace gridscope {
namespace {

/// The number is high, to keep clear of the descriptors that programs take for granted.
constexpr int childs_channel = 100;

/// Returns a descriptor from which the text can be read and not changed, or -1.
int sealed_file(std::string_view text) {
  const int file = memfd_create("input", MFD_CLOEXEC | MFD_ALLOW_SEALING);
  if (file < 0 || (pwrite(file, text.data(), text.size(), 0) == std::ssize(text) &&
                   fcntl(file, F_ADD_SEALS, F_SEAL_WRITE | F_SEAL_GROW | F_SEAL_SHRINK) == 0))
    return file;
  close(file);
  return -1;
}

/// Returns 0 or the error's number.
int spawn(const Child::Setup& setup, int channel, int input, int output, pid_t& process) {
  std::filesystem::path program = setup.program;
  std::vector<std::string> arguments = setup.arguments;
  std::vector<std::string> variables;
  if (!setup.channel_variable.empty())
    variables.push_back(fmt::format("{}={}", setup.channel_variable, childs_channel));
  if (setup.confinement) {
    ConfinedCommand command{*setup.confinement, getpid(), childs_channel, program, arguments};
    std::ranges::copy(variables, std::back_inserter(command.confinement.environment));
    arguments = command.words();
    program = arguments.front();
  }
  for (char** variable = environ; *variable != nullptr; ++variable) variables.emplace_back(*variable);
  posix_spawn_file_actions_t actions;
  posix_spawnattr_t attributes;
  posix_spawn_file_actions_init(&actions);
  posix_spawnattr_init(&attributes);
  posix_spawn_file_actions_adddup2(&actions, channel, childs_channel);
  if (!setup.folder.empty()) posix_spawn_file_actions_addchdir_np(&actions, setup.folder.c_str());
  if (setup.on_output) {
    posix_spawn_file_actions_adddup2(&actions, input, STDIN_FILENO);
    for (const int stream : {STDOUT_FILENO, STDERR_FILENO}) posix_spawn_file_actions_adddup2(&actions, output, stream);
    posix_spawnattr_setflags(&attributes, POSIX_SPAWN_SETSID);
  }
  const int failure = posix_spawn(&process, program.c_str(), &actions, &attributes, word_list(arguments).data(),
                                  word_list(variables).data());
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
  if (setup.confinement && !leads_) throw Error("A confined program cannot share gridscope's input and output.");
  const int input = leads_ ? sealed_file(setup.input) : -1;
  std::array<int, 2> channel = {-1, -1};
  std::array<int, 2> output = {-1, -1};
  const bool opened = socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, channel.data()) == 0 &&
                      (!leads_ || (input >= 0 && pipe2(output.data(), O_CLOEXEC) == 0));
  const int failure = opened ? spawn(setup, channel[1], input, output[1], process_) : errno;
  for (const int childs : {channel[1], input, output[1]}) close(childs);
  if (failure != 0) {
    for (const int own : {channel[0], output[0]}) close(own);
    throw Error("Cannot run {}: {}.", setup.program.string(), std::generic_category().message(failure));
  }
  channel_ = channel[0];
  on_ending_.emplace(ending_.get_token(), [this] { kill(); });
  on_stop_.emplace(stop, [this] { ending_.request_stop(); });
  if (leads_) listen(output[0], setup);
  if (setup.confinement) {
    watcher_ = std::jthread([this, wanted = *setup.confinement](const std::stop_token& done) { watch(wanted, done); });
  }
}

void Child::listen(int output, const Setup& setup) {
  const std::size_t most = setup.confinement ? setup.confinement->allowance.output_bytes : std::string::npos;
  const auto pass_on = [this, on_output = setup.on_output, left = most](std::string_view text) mutable {
    if (text.size() > left) stop_at(Limit::output);
    text = text.substr(0, left);
    left -= text.size();
    if (!text.empty()) on_output(text);
  };
  listener_ = std::jthread([output, pass_on](const std::stop_token& done) { listen_to(output, pass_on, done); });
}

void Child::watch(const Confinement& confinement, const std::stop_token& done) {
  constexpr std::chrono::milliseconds time_between_looks{20};
  const auto deadline = std::chrono::steady_clock::now() + confinement.time_limit;
  std::mutex mutex;
  std::unique_lock lock(mutex);
  std::condition_variable_any sleep;
  while (!sleep.wait_for(lock, done, time_between_looks, [&] { return done.stop_requested(); })) {
    if (std::chrono::steady_clock::now() >= deadline) return stop_at(Limit::time);
    if (const std::optional<Limit> limit = limit_passed_by(process_, confinement)) return stop_at(*limit);
  }
}

void Child::stop_at(Limit limit) {
  if (!limit_.load()) limit_ = limit;
  ending_.request_stop();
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
  if (watcher_.joinable() && end.si_code != CLD_EXITED && end.si_status == SIGXFSZ) stop_at(Limit::written);
  watcher_ = {};
  on_stop_.reset();
  on_ending_.reset();
  waitpid(std::exchange(process_, 0), nullptr, 0);
  listener_ = {};
  return end.si_code == CLD_EXITED ? Ending{end.si_status} : Ending{0, end.si_status, strsignal(end.si_status)};
}

}  // namespace gridscope
