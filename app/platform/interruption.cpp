#include "app/platform/interruption.hpp"

#include <csignal>

namespace gridscope {
namespace {

std::atomic<bool>& signalled() {
  static std::atomic<bool> flag = false;
  return flag;
}

void handle_with(void (*handler)(int)) {
  for (const int signal : {SIGINT, SIGTERM}) std::signal(signal, handler);
}

}  // namespace

Interruption::Interruption() {
  signalled() = false;
  handle_with([](int) {
    signalled() = true;
    // A second signal ends the process at once.
    handle_with(SIG_DFL);
  });
  watcher_ = std::jthread([this](const std::stop_token& done) {
    while (!done.stop_requested() && !signalled() && !timed_out_) {
      std::this_thread::sleep_for(std::chrono::milliseconds(10));
      timed_out_ = Clock::now() > deadline_.load();
    }
    source_.request_stop();
  });
}

Interruption::~Interruption() { handle_with(SIG_DFL); }

void Interruption::limit_time(std::chrono::duration<double> limit) {
  deadline_ = Clock::now() + std::chrono::duration_cast<Clock::duration>(limit);
}

}  // namespace gridscope
