#include <algorithm>
#include <csetjmp>
#include <csignal>

#include "app/platform/runtime/runtime.hpp"

namespace gridscope::runtime {
namespace {

/// This is set while the thread tests whether memory exists.
thread_local sigjmp_buf* way_back = nullptr;
/// The handler runs on this stack, as a crash may come from a full stack.
std::array<char, 1 << 17> spare_stack;

void on_crash(int signal, siginfo_t* details, void* /*context*/) {
  if (way_back != nullptr) siglongjmp(*way_back, 1);
  if (signal == SIGSEGV && send_call(call_here("touched", {word_of(details->si_addr)})) == 1) return;
  std::signal(signal, SIG_DFL);
  send_call(call_here("crashed", {static_cast<Word>(signal), signal == SIGSEGV ? word_of(details->si_addr) : 0}));
  std::raise(signal);
}

}  // namespace

void watch_for_crashes() {
  const stack_t stack{.ss_sp = spare_stack.data(), .ss_size = spare_stack.size()};
  sigaltstack(&stack, nullptr);
  struct sigaction action{};
  action.sa_sigaction = on_crash;
  action.sa_flags = SA_SIGINFO | SA_ONSTACK | SA_NODEFER;
  for (const int signal : {SIGSEGV, SIGBUS, SIGFPE, SIGILL, SIGABRT}) sigaction(signal, &action, nullptr);
}

std::size_t reachable(Word address, std::size_t bytes, Use use) {
  volatile std::size_t reached = 0;
  sigjmp_buf here;
  way_back = &here;
  if (sigsetjmp(here, 0) == 0) {
    while (reached < bytes) {
      volatile char* byte = at<volatile char>(address + reached);
      [[maybe_unused]] const char seen = use == Use::writing ? __atomic_fetch_or(byte, 0, __ATOMIC_RELAXED) : *byte;
      reached = reached + page_bytes - (address + reached) % page_bytes;
    }
  }
  way_back = nullptr;
  return std::min(bytes, std::size_t{reached});
}

}  // namespace gridscope::runtime
