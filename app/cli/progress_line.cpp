#include "app/cli/progress_line.hpp"

#include <fmt/format.h>

#include <condition_variable>
#include <utility>

#include "app/platform/system.hpp"

namespace gridscope {
namespace {

void follow(const std::stop_token& stop, const Progress& progress) {
  constexpr std::chrono::milliseconds interval{100};
  std::mutex mutex;
  std::unique_lock lock(mutex);
  std::condition_variable_any pause;
  std::string shown;
  for (bool stopped = false; !stopped;) {
    stopped = pause.wait_for(lock, stop, interval, [&] { return stop.stop_requested(); });
    const std::optional<Advance> advance = stopped ? std::nullopt : progress.advance();
    const std::string line = advance ? advance->text() : "";
    if (std::exchange(shown, line) != line) fmt::print(stderr, "\r\033[K{}", line);
  }
}

}  // namespace

ProgressLine::ProgressLine(const Progress& progress) {
  if (errors_go_to_terminal()) thread_ = std::jthread(follow, std::cref(progress));
}

}  // namespace gridscope
