// A call that is not listed here fails as if the kernel lacked it, so the C library tries an older one or reports an
// error. Among those are all that make sockets or links, trace, or change a file's mode, owner, times or attributes.

#include <fcntl.h>
#include <sched.h>
#include <seccomp.h>
#include <sys/ioctl.h>
#include <sys/mman.h>
#include <sys/prctl.h>
#include <sys/random.h>
#include <sys/stat.h>
#include <unistd.h>

#include <cerrno>
#include <memory>
#include <sstream>
#include <system_error>

#include "app/base/error.hpp"
#include "app/base/words.hpp"
#include "app/platform/confine/restrictions.hpp"

namespace gridscope {
namespace {

constexpr const char* calls_on_descriptors =
    "read readv pread64 preadv write writev pwrite64 pwritev sendfile lseek close close_range dup dup2 dup3 pipe pipe2 "
    "fstat ftruncate fsync fdatasync fadvise64 getdents getdents64 poll ppoll select pselect6 sendto recvfrom";
/// Landlock decides which paths these can change.
constexpr const char* calls_on_paths =
    "stat lstat newfstatat statx access faccessat faccessat2 readlink readlinkat getcwd chdir fchdir creat unlink "
    "unlinkat rmdir rename renameat renameat2";
constexpr const char* calls_on_memory = "brk munmap mremap mprotect msync mincore";
constexpr const char* calls_on_itself =
    "exit exit_group arch_prctl set_tid_address set_robust_list rseq futex sched_yield sched_getaffinity getcpu "
    "sched_get_priority_min sched_get_priority_max rt_sigaction rt_sigprocmask rt_sigreturn rt_sigpending "
    "rt_sigsuspend rt_sigtimedwait sigaltstack restart_syscall pause getpid gettid getppid getpgrp getuid geteuid "
    "getgid getegid getrlimit getrusage times wait4 waitid uname sysinfo getrandom";
constexpr const char* calls_on_time =
    "time gettimeofday clock_gettime clock_getres nanosleep clock_nanosleep alarm getitimer setitimer "
    "timer_create timer_settime";

scmp_arg_cmp is_value(unsigned place, scmp_datum_t value) { return {place, SCMP_CMP_EQ, value, 0}; }

scmp_arg_cmp has_bits(unsigned place, scmp_datum_t mask, scmp_datum_t bits) {
  return {place, SCMP_CMP_MASKED_EQ, mask, bits};
}

void require_seccomp(int result) {
  if (result >= 0) return;
  throw Error("Host code cannot be confined, as this system has no working seccomp filters ({}).",
              lower_case(std::generic_category().message(-result)));
}

class CallFilter {
 public:
  CallFilter() : filter_(seccomp_init(SCMP_ACT_ERRNO(ENOSYS)), seccomp_release) {
    require_seccomp(filter_ ? seccomp_attr_set(filter_.get(), SCMP_FLTATR_API_SYSRAWRC, 1) : -ENOSYS);
  }

  /// Allows each of the calls where all the conditions hold.
  void allow(const char* names, std::initializer_list<scmp_arg_cmp> conditions = {}) const {
    std::istringstream list(names);
    for (std::string name; list >> name;) {
      require_seccomp(seccomp_rule_add_array(filter_.get(), SCMP_ACT_ALLOW, seccomp_syscall_resolve_name(name.c_str()),
                                             conditions.size(), conditions.begin()));
    }
  }

  void enforce() const { require_seccomp(seccomp_load(filter_.get())); }

 private:
  std::unique_ptr<void, void (*)(scmp_filter_ctx)> filter_;
};

void allow_files(const CallFilter& filter) {
  filter.allow(calls_on_descriptors);
  filter.allow(calls_on_paths);
  // An old Landlock lets a file be truncated by an opening that does not ask to write.
  for (const auto& [name, flags] : {std::pair("open", 1U), std::pair("openat", 2U)}) {
    filter.allow(name, {has_bits(flags, O_ACCMODE | O_TRUNC, O_RDONLY)});
    for (const int mode : {O_WRONLY, O_RDWR}) filter.allow(name, {has_bits(flags, O_ACCMODE, mode)});
  }
  // A folder that its owner cannot enter could be neither measured nor deleted.
  filter.allow("mkdir", {has_bits(1, S_IRWXU, S_IRWXU)});
  filter.allow("mkdirat", {has_bits(2, S_IRWXU, S_IRWXU)});
  filter.allow("umask", {has_bits(0, S_IRWXU, 0)});
  // The other commands lock files, or have signals sent.
  for (const int command : {F_DUPFD, F_DUPFD_CLOEXEC, F_GETFD, F_SETFD, F_GETFL, F_SETFL})
    filter.allow("fcntl", {is_value(1, command)});
  for (const int request : {TCGETS, TIOCGWINSZ, FIONREAD}) filter.allow("ioctl", {is_value(1, request)});
}

void allow_memory(const CallFilter& filter) {
  filter.allow(calls_on_memory);
  // Shared memory with no file could be held without showing as the process's.
  filter.allow("mmap", {has_bits(3, MAP_SHARED, 0)});
  filter.allow("mmap", {has_bits(3, MAP_ANONYMOUS, 0)});
  for (const int advice : {MADV_NORMAL, MADV_SEQUENTIAL, MADV_WILLNEED, MADV_DONTNEED, MADV_FREE, MADV_HUGEPAGE})
    filter.allow("madvise", {is_value(2, advice)});
}

void allow_itself(const CallFilter& filter) {
  filter.allow(calls_on_itself);
  filter.allow(calls_on_time);
  filter.allow("kill tgkill", {is_value(0, getpid())});
  filter.allow("prlimit64", {is_value(0, 0), is_value(2, 0)});
  filter.allow("sched_setaffinity", {is_value(0, 0)});
  for (const int option : {PR_SET_NAME, PR_GET_NAME}) filter.allow("prctl", {is_value(0, option)});
}

}  // namespace

StartKey restrict_calls(Confinement::Role role) {
  StartKey key{};
  require_seccomp(getrandom(key.data(), sizeof key, 0) == sizeof key ? 0 : -errno);
  const CallFilter filter;
  allow_files(filter);
  allow_memory(filter);
  allow_itself(filter);
  filter.allow("prlimit64", {is_value(4, key[0]), is_value(5, key[1])});
  constexpr scmp_datum_t namespaces =
      CLONE_NEWNS | CLONE_NEWCGROUP | CLONE_NEWUTS | CLONE_NEWIPC | CLONE_NEWUSER | CLONE_NEWPID | CLONE_NEWNET;
  if (role == Confinement::Role::tool) {
    filter.allow("fork vfork execve");
    filter.allow("clone", {has_bits(0, namespaces, 0)});
  } else {
    filter.allow("execve", {is_value(4, key[0]), is_value(5, key[1])});
    filter.allow("clone", {has_bits(0, namespaces | CLONE_THREAD, CLONE_THREAD)});
  }
  filter.enforce();
  return key;
}

}  // namespace gridscope
