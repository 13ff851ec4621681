#include "app/platform/file_watch.hpp"

#include <condition_variable>
#include <mutex>
#include <optional>
#include <utility>

namespace gridscope {
namespace {

namespace fs = std::filesystem;

/// Polling works on network drives and under WSL too, where no notification comes.
constexpr std::chrono::milliseconds interval{60};

/// Returns nothing while the file is missing or empty, as it is in the middle of a save.
std::optional<std::pair<fs::file_time_type, std::uintmax_t>> stamp_of(const fs::path& file) {
  std::error_code failure;
  const std::uintmax_t size = fs::file_size(file, failure);
  if (failure || size == 0) return std::nullopt;
  return std::pair(fs::last_write_time(file, failure), size);
}

}  // namespace

FileWatch::FileWatch(fs::path file, std::function<void()> on_change)
    : file_(std::move(file)),
      thread_([this, seen = stamp_of(file_), on_change = std::move(on_change)](const std::stop_token& quit) mutable {
        std::mutex mutex;
        std::unique_lock lock(mutex);
        for (std::condition_variable_any wake;
             !wake.wait_for(lock, quit, interval, [&] { return quit.stop_requested(); });) {
          const auto stamp = stamp_of(file_);
          if (!stamp || std::exchange(seen, stamp) == stamp) continue;
          changed_ = true;
          on_change();
        }
      }) {}

}  // namespace gridscope
