#include "app/platform/file_lock.hpp"

#include <fcntl.h>
#include <sys/file.h>
#include <unistd.h>

#include <cerrno>
#include <system_error>

#include "app/base/error.hpp"

namespace gridscope {

FileLock::FileLock(const std::filesystem::path& file)
    : descriptor_(open(file.c_str(), O_RDWR | O_CREAT | O_CLOEXEC, S_IRUSR | S_IWUSR)) {
  if (descriptor_ < 0) throw Error("Cannot write {}: {}.", file.string(), std::generic_category().message(errno));
}

FileLock::~FileLock() { close(descriptor_); }

void FileLock::lock() const { TEMP_FAILURE_RETRY(flock(descriptor_, LOCK_EX)); }

bool FileLock::try_lock() const { return flock(descriptor_, LOCK_EX | LOCK_NB) == 0; }

void FileLock::lock_shared() const { TEMP_FAILURE_RETRY(flock(descriptor_, LOCK_SH)); }

}  // namespace gridscope
