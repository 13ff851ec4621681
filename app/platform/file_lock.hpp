#pragma once

#include <filesystem>

namespace gridscope {

/// This lock works between processes. It is released when this object goes or its process dies. On a file system
/// that has no locks, `try_lock` fails and the other two calls return at once.
class FileLock {
 public:
  /// Creates the file if it is missing, and does not lock it yet.
  explicit FileLock(const std::filesystem::path& file);
  ~FileLock();
  FileLock(const FileLock&) = delete;
  FileLock& operator=(const FileLock&) = delete;

  void lock() const;
  bool try_lock() const;
  void lock_shared() const;

 private:
  int descriptor_;
};

}  // namespace gridscope
