// A regular file is replaced by a draft in the same folder. The draft has no name until it is whole, so it vanishes
// with a process that is killed. It does have a name just before the rename, and all the time on file systems without
// O_TMPFILE. Signals are held back meanwhile, and if SIGKILL strands a draft, the next save in that folder removes it.

#include <fcntl.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <unistd.h>

#include <cerrno>
#include <csignal>
#include <system_error>
#include <tuple>
#include <utility>

#include "app/base/error.hpp"
#include "app/platform/files.hpp"

namespace gridscope {
namespace {

namespace fs = std::filesystem;

/// Throws `errno` if a system call has failed.
template <class Result>
Result checked(Result result) {
  if (result < 0) throw std::system_error(errno, std::generic_category());
  return result;
}

struct OpenFile {
  explicit OpenFile(int opened) : descriptor(opened) {}
  ~OpenFile() { close(descriptor); }
  OpenFile(const OpenFile&) = delete;
  OpenFile& operator=(const OpenFile&) = delete;

  bool has_name(const fs::path& name) const {
    struct stat own{};
    struct stat named{};
    return fstat(descriptor, &own) == 0 && lstat(name.c_str(), &named) == 0 && own.st_ino == named.st_ino;
  }

  int descriptor;
};

/// While this lives, the thread's signals wait. SIGPIPE is dropped, as the write that raised it reports the failure.
class HeldSignals {
 public:
  enum class Which : std::uint8_t { broken_pipe, all };

  explicit HeldSignals(Which which) {
    sigemptyset(&broken_pipe_);
    sigaddset(&broken_pipe_, SIGPIPE);
    sigset_t held = broken_pipe_;
    if (which == Which::all) sigfillset(&held);
    pthread_sigmask(SIG_BLOCK, &held, &before_);
  }
  ~HeldSignals() {
    const timespec no_wait{};
    sigtimedwait(&broken_pipe_, nullptr, &no_wait);
    pthread_sigmask(SIG_SETMASK, &before_, nullptr);
  }
  HeldSignals(const HeldSignals&) = delete;
  HeldSignals& operator=(const HeldSignals&) = delete;

 private:
  sigset_t broken_pipe_{};
  sigset_t before_{};
};

void write_all(int descriptor, std::string_view contents) {
  const HeldSignals held(HeldSignals::Which::broken_pipe);
  while (!contents.empty())
    contents.remove_prefix(checked(TEMP_FAILURE_RETRY(write(descriptor, contents.data(), contents.size()))));
}

void write_in_place(const fs::path& file, std::string_view contents) {
  write_all(OpenFile(checked(open(file.c_str(), O_WRONLY | O_TRUNC | O_NOCTTY | O_CLOEXEC))).descriptor, contents);
}

fs::path draft_name(const fs::path& target, int number) {
  return target.parent_path() / fmt::format(".gridscope-draft-{}", number);
}

/// A writer holds a lock on its draft, so a draft that can be locked has lost its writer.
void remove_stranded_drafts(const fs::path& target) {
  constexpr int most_writers_at_once = 16;
  for (int number = 0; number < most_writers_at_once; ++number) {
    const fs::path name = draft_name(target, number);
    const OpenFile draft(open(name.c_str(), O_WRONLY | O_NOFOLLOW | O_NONBLOCK | O_CLOEXEC));
    if (flock(draft.descriptor, LOCK_EX | LOCK_NB) == 0 && draft.has_name(name)) unlink(name.c_str());
  }
}

/// Calls `take(name)` with one draft name after another, until it returns true. Returns that name.
fs::path take_draft_name(const fs::path& target, const auto& take) {
  int number = 0;
  while (!take(draft_name(target, number))) ++number;
  return draft_name(target, number);
}

/// `old` is the status of the file that is replaced, or null if there is none.
void replace_file(const fs::path& target, const struct stat* old, std::string_view contents) {
  const HeldSignals held(HeldSignals::Which::all);
  remove_stranded_drafts(target);
  const mode_t mode = old != nullptr ? old->st_mode & ACCESSPERMS : DEFFILEMODE;
  OpenFile draft(open(target.parent_path().c_str(), O_TMPFILE | O_WRONLY | O_CLOEXEC, mode));
  const auto create_as = [&](const fs::path& name) {
    const int created = open(name.c_str(), O_CREAT | O_EXCL | O_WRONLY | O_CLOEXEC, mode);
    if (created < 0 && errno == EEXIST) return false;
    close(std::exchange(draft.descriptor, checked(created)));
    flock(draft.descriptor, LOCK_EX);
    // Until the lock was taken, another writer could take the draft for a stranded one.
    return draft.has_name(name);
  };
  const auto link_as = [&](const fs::path& name) {
    const std::string self = fmt::format("/proc/self/fd/{}", draft.descriptor);
    const int result = linkat(AT_FDCWD, self.c_str(), AT_FDCWD, name.c_str(), AT_SYMLINK_FOLLOW);
    return (result == 0 || errno != EEXIST) && checked(result) == 0;
  };
  fs::path name = draft.descriptor < 0 ? take_draft_name(target, create_as) : fs::path();
  try {
    flock(draft.descriptor, LOCK_EX);
    if (old != nullptr) {
      // Only root may give a file away, but any member may keep its group.
      if (fchown(draft.descriptor, old->st_uid, old->st_gid) != 0)
        std::ignore = fchown(draft.descriptor, geteuid(), old->st_gid);
      fchmod(draft.descriptor, mode);
    }
    write_all(draft.descriptor, contents);
    checked(fsync(draft.descriptor));
    if (name.empty() && link_as(target)) return;
    if (name.empty()) name = take_draft_name(target, link_as);
    fs::rename(name, target);
  } catch (...) {
    unlink(name.c_str());
    throw;
  }
}

void write_wherever_it_leads(const fs::path& path, std::string_view contents) {
  struct stat old{};
  const bool exists = stat(path.c_str(), &old) == 0;
  if (!exists && errno != ENOENT) checked(-1);
  fs::path target = fs::absolute(path);
  for (; fs::is_symlink(target); target = target.parent_path() / fs::read_symlink(target)) {
    // A stream is written through its own descriptor, so that the contents follow what the stream already holds.
    if (fs::canonical(target.parent_path()) == fs::canonical("/proc/self/fd"))
      return write_all(std::stoi(target.filename()), contents);
  }
  if (!exists) return replace_file(target, nullptr, contents);
  if (!S_ISREG(old.st_mode)) return write_in_place(path, contents);
  checked(access(target.c_str(), W_OK));
  try {
    replace_file(target, &old, contents);
  } catch (const std::system_error& failure) {
    // The folder is not the user's to change, or the file is mounted into it.
    const int reason = failure.code().value();
    if (reason != EACCES && reason != EPERM && reason != EROFS && reason != EBUSY) throw;
    write_in_place(target, contents);
  }
}

}  // namespace

void write_file(const fs::path& path, std::string_view contents) {
  try {
    write_wherever_it_leads(path, contents);
  } catch (const std::system_error& failure) {
    throw Error("Cannot write {}: {}.", path.string(), failure.code().message());
  }
}

}  // namespace gridscope
