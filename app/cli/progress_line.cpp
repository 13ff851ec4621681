#include "app/cli/progress_line.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <condition_variable>
#include <utility>

#include "app/platform/system.hpp"

namespace gridscope {
namespace {

std::string bar_for(double share) {
  constexpr std::size_t width = 16;
  return fmt::format("[{:<{}}] ", std::string(static_cast<std::size_t>(std::clamp(share, 0.0, 1.0) * width), '#'),
                     width);
}

void follow(const std::stop_token& stop, const Progress& progress) {
  constexpr std::chrono::milliseconds interval{100};
  std::mutex mutex;
  std::unique_lock lock(mutex);
  std::condition_variable_any pause;
  std::string shown;
  for (bool stopped = false; !stopped;) {
    stopped = pause.wait_for(lock, stop, interval, [&] { return stop.stop_requested(); });
    const std::optional<Advance> advance = stopped ? std::nullopt : progress.advance();
    const std::string line = advance ? (advance->is_measured ? bar_for(advance->share) : "") + advance->text() : "";
    if (std::exchange(shown, line) != line) fmt::print(stderr, "\r\033[K{}", line);
  }
}

}  // namespace

ProgressLine::ProgressLine(const Progress& progress) {
  if (errors_go_to_terminal()) thread_ = std::jthread(follow, std::cref(progress));
}

}  // namespace gridscope
