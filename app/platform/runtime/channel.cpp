#include <pthread.h>
#include <sys/mman.h>
#include <sys/prctl.h>
#include <sys/socket.h>
#include <unistd.h>
#include <unwind.h>

#include <algorithm>
#include <cerrno>
#include <csignal>
#include <cstdio>
#include <cstdlib>
#include <cstring>

#include "app/platform/runtime/runtime.hpp"

namespace gridscope::runtime {
namespace {

int channel = -1;
pid_t owner = 0;
/// The mutex is recursive, as a crash may come in the middle of a call.
pthread_mutex_t turn = PTHREAD_RECURSIVE_MUTEX_INITIALIZER_NP;
thread_local volatile int open_calls = 0;

[[noreturn]] void give_up() {
  std::fputs("This program was built by 'gridscope run', and only the process that that starts can use CUDA.\n",
             stderr);
  _exit(EXIT_FAILURE);
}

/// This runs ahead of the program's own constructors.
__attribute__((constructor(101))) void open_channel() {
  const char* number = std::getenv(channel_variable);
  if (number == nullptr) give_up();
  channel = static_cast<int>(std::strtol(number, nullptr, 10));
  owner = getpid();
  prctl(PR_SET_PDEATHSIG, SIGKILL);
  // With line buffering, the output is not lost if the program crashes or is stopped.
  std::setvbuf(stdout, nullptr, _IOLBF, BUFSIZ);
  watch_for_crashes();
  watch_for_long_runs();
}

void send_bytes(const void* from, std::size_t bytes) {
  for (std::size_t done = 0; done < bytes;) {
    const ssize_t count = send(channel, static_cast<const char*>(from) + done, bytes - done, MSG_NOSIGNAL);
    if (count < 0 && errno != EINTR) _exit(EXIT_FAILURE);
    done += std::max<ssize_t>(count, 0);
  }
}

void receive_bytes(void* into, std::size_t bytes) {
  for (std::size_t done = 0; done < bytes;) {
    const ssize_t count = recv(channel, static_cast<char*>(into) + done, bytes - done, 0);
    if (count == 0 || (count < 0 && errno != EINTR)) _exit(EXIT_FAILURE);
    done += std::max<ssize_t>(count, 0);
  }
}

void send_word(Word word) { send_bytes(&word, sizeof word); }

/// With no stream, the bytes are dropped.
void pass_on(std::size_t bytes, std::FILE* stream) {
  std::array<char, 4096> buffer{};
  for (std::size_t count = 0; bytes > 0; bytes -= count) {
    count = std::min(bytes, buffer.size());
    receive_bytes(buffer.data(), count);
    if (stream != nullptr) std::fwrite(buffer.data(), 1, count, stream);
  }
}

bool map_filled(Word address, std::size_t bytes, std::uint32_t fill) {
  const int flags = MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE | MAP_FIXED_NOREPLACE;
  if (mmap(at<void>(address), bytes, PROT_READ | PROT_WRITE, flags, -1, 0) != at<void>(address)) return false;
  if (fill != 0) std::fill_n(at<std::uint32_t>(address), (bytes + sizeof fill - 1) / sizeof fill, fill);
  return true;
}

void guard(Word address, std::size_t bytes, Allowed allowed) {
  constexpr std::array protections = {PROT_NONE, PROT_READ, PROT_READ | PROT_WRITE};
  mprotect(at<void>(address), bytes, protections[static_cast<std::size_t>(allowed)]);
}

void carry_out(const Order& order) {
  const auto [first, second, third, fourth] = order.words;
  switch (order.command) {
    case Command::finish: return;
    case Command::read: {
      const std::size_t bytes = reachable(first, second, Use::reading);
      send_word(bytes);
      return send_bytes(at<char>(first), bytes);
    }
    case Command::write: {
      const std::size_t bytes = reachable(first, second, Use::writing);
      receive_bytes(at<char>(first), bytes);
      pass_on(second - bytes, nullptr);
      return send_word(bytes);
    }
    case Command::map: return send_word(map_filled(first, second, static_cast<std::uint32_t>(third)) ? 1 : 0);
    case Command::guard: return guard(first, second, static_cast<Allowed>(third));
    case Command::unmap: munmap(at<void>(first), second); return;
    case Command::print: return pass_on(first, stdout);
    case Command::invoke: at<void(Word, Word, Word)>(first)(second, third, fourth); return send_word(0);
    case Command::find_block: {
      const Block block = heap_block_at(first);
      return send_bytes(&block, sizeof block);
    }
  }
}

struct StackWalk {
  Call& call;
  std::size_t depth = 0;
};

_Unwind_Reason_Code note_frame(_Unwind_Context* context, void* data) {
  StackWalk& walk = *static_cast<StackWalk*>(data);
  // The unwinder gives each function the base of the one that it called.
  if (walk.depth > 0) walk.call.frames[walk.depth - 1].base = _Unwind_GetCFA(context);
  if (walk.depth == walk.call.frames.size()) return _URC_END_OF_STACK;
  int interrupted = 0;
  const Word next = _Unwind_GetIPInfo(context, &interrupted);
  walk.call.frames[walk.depth++].instruction = interrupted != 0 || next == 0 ? next : next - 1;
  return _URC_NO_REASON;
}

}  // namespace

Call call_here(const char* name, const Words& words) {
  Call call{.words = words, .thread = static_cast<Word>(gettid()), .lack = lack_so_far()};
  std::strncpy(call.name.data(), name, call.name.size() - 1);
  StackWalk walk{call};
  _Unwind_Backtrace(note_frame, &walk);
  return call;
}

bool is_in_call() { return open_calls > 0; }

Word send_call(const Call& call) {
  if (getpid() != owner) give_up();
  const int error_before = errno;
  open_calls = open_calls + 1;
  pthread_mutex_lock(&turn);
  send_bytes(&call, sizeof call);
  Order order{};
  do {
    receive_bytes(&order, sizeof order);
    carry_out(order);
  } while (order.command != Command::finish);
  pthread_mutex_unlock(&turn);
  open_calls = open_calls - 1;
  errno = error_before;
  return order.words[0];
}

}  // namespace gridscope::runtime
