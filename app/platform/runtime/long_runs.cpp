// Host code that computes for long tells gridscope where it is.

#include <sys/syscall.h>
#include <unistd.h>

#include <csignal>
#include <ctime>

#include "app/platform/runtime/runtime.hpp"

namespace gridscope::runtime {
namespace {

void on_tick(int /*signal*/) {
  if (!is_in_call()) send_call(call_here("busy", {}));
}

}  // namespace

// The timer counts the thread's own time on a processor, so it interrupts no wait. Older C libraries have its functions
// in a library of their own.
void watch_for_long_runs() {
  struct sigaction action{};
  action.sa_handler = on_tick;
  action.sa_flags = SA_RESTART;
  sigevent event{};
  event.sigev_signo = SIGRTMAX - 1;
  event.sigev_notify = SIGEV_THREAD_ID;
  event._sigev_un._tid = gettid();
  constexpr timespec half_a_second{.tv_nsec = 500'000'000};
  const itimerspec ticks{half_a_second, half_a_second};
  int timer = 0;
  if (sigaction(event.sigev_signo, &action, nullptr) == 0 &&
      syscall(SYS_timer_create, CLOCK_THREAD_CPUTIME_ID, &event, &timer) == 0)
    syscall(SYS_timer_settime, timer, 0, &ticks, nullptr);
}

}  // namespace gridscope::runtime
