#pragma once

#include <atomic>
#include <filesystem>
#include <functional>
#include <thread>

namespace gridscope {

/// Notices when a file is saved, in place or by renaming another over it.
class FileWatch {
 public:
  /// `on_change` is called from another thread.
  FileWatch(std::filesystem::path file, std::function<void()> on_change);

  const std::filesystem::path& file() const { return file_; }
  /// Returns whether the file has been saved since the last call.
  bool take_change() { return changed_.exchange(false); }

 private:
  std::filesystem::path file_;
  std::atomic<bool> changed_ = false;
  std::jthread thread_;
};

}  // namespace gridscope
