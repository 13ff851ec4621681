// The C library has no functions for Landlock, and its headers may be older than the kernel. So its numbers are here.

#include <fcntl.h>
#include <sys/prctl.h>
#include <sys/stat.h>
#include <unistd.h>

#include <cerrno>
#include <system_error>

#include "app/base/error.hpp"
#include "app/base/words.hpp"
#include "app/platform/confine/restrictions.hpp"

namespace gridscope {
namespace {

using Rights = std::uint64_t;

constexpr long create_ruleset_call = 444;
constexpr long add_rule_call = 445;
constexpr long restrict_self_call = 446;
constexpr unsigned asks_for_version = 1;
constexpr int path_beneath_rule = 1;

constexpr Rights may_execute = 1 << 0;
constexpr Rights may_write = 1 << 1;
constexpr Rights may_read = 1 << 2;
constexpr Rights may_list = 1 << 3;
constexpr Rights may_remove_folder = 1 << 4;
constexpr Rights may_remove_file = 1 << 5;
constexpr Rights may_make_folder = 1 << 7;
constexpr Rights may_make_file = 1 << 8;
constexpr Rights may_move = 1 << 13;
constexpr Rights may_truncate = 1 << 14;
constexpr Rights may_control_device = 1 << 15;
constexpr Rights rights_of_files = may_execute | may_write | may_read | may_truncate;

struct Handled {
  Rights files;
  Rights network;
  Rights scopes;
};

struct [[gnu::packed]] PathBeneath {
  Rights allowed;
  std::int32_t descriptor;
};

/// Returns all that this version of Landlock can forbid. The filter of system calls forbids what an old one cannot.
Handled handled_by(long version) {
  constexpr Rights first_rights = may_move - 1;
  constexpr Rights bind_and_connect = 3;
  constexpr Rights sockets_and_signals = 3;
  return {first_rights | (version >= 2 ? may_move : 0) | (version >= 3 ? may_truncate : 0) |
              (version >= 5 ? may_control_device : 0),
          version >= 4 ? bind_and_connect : 0, version >= 6 ? sockets_and_signals : 0};
}

long landlock_result(long result) {
  if (result >= 0) return result;
  throw Error("Host code cannot be confined, as this system has no working Landlock, which came with Linux 5.13 ({}).",
              lower_case(std::generic_category().message(errno)));
}

class Ruleset {
 public:
  Ruleset()
      : handled_(handled_by(landlock_result(syscall(create_ruleset_call, nullptr, 0, asks_for_version)))),
        descriptor_(static_cast<int>(landlock_result(syscall(create_ruleset_call, &handled_, sizeof handled_, 0)))) {}
  ~Ruleset() { close(descriptor_); }
  Ruleset(const Ruleset&) = delete;
  Ruleset& operator=(const Ruleset&) = delete;

  /// A path that does not exist, or cannot have a rule, stays out of reach.
  void allow(const std::filesystem::path& path, Rights rights, int flags = 0) const {
    const int opened = open(path.c_str(), O_PATH | O_CLOEXEC | flags);
    if (opened < 0) return;
    struct stat status{};
    if (fstat(opened, &status) == 0 && ((flags & O_NOFOLLOW) == 0 || S_ISREG(status.st_mode))) {
      const PathBeneath rule{rights & (S_ISDIR(status.st_mode) ? handled_.files : handled_.files & rights_of_files),
                             opened};
      syscall(add_rule_call, descriptor_, path_beneath_rule, &rule, 0);
    }
    close(opened);
  }

  void enforce() const {
    landlock_result(prctl(PR_SET_NO_NEW_PRIVS, 1, 0, 0, 0));
    landlock_result(syscall(restrict_self_call, descriptor_, 0));
  }

 private:
  Handled handled_;
  int descriptor_;
};

}  // namespace

void restrict_files(const Confinement& confinement) {
  const Ruleset rules;
  constexpr Rights may_use = may_read | may_list | may_execute;
  for (const char* path : {"/lib", "/lib64", "/usr/lib", "/usr/lib64", "/usr/local/lib", "/usr/local/lib64"})
    rules.allow(path, may_use);
  for (const char* path : {"/etc/ld.so.cache", "/etc/localtime", "/usr/share/zoneinfo", "/dev/zero", "/dev/random",
                           "/dev/urandom", "/sys/devices/system/cpu/online", "/sys/devices/system/cpu/possible"})
    rules.allow(path, may_read);
  if (confinement.role == Confinement::Role::tool) {
    for (const char* path : {"/bin", "/usr/bin", "/usr/libexec", "/usr/include", "/usr/local/include",
                             "/etc/ld.so.conf", "/etc/ld.so.conf.d"})
      rules.allow(path, may_use);
  }
  rules.allow("/dev/null", may_read | may_write | may_truncate);
  for (const std::filesystem::path& path : confinement.software) rules.allow(path, may_use);
  for (const std::filesystem::path& path : confinement.files) rules.allow(path, may_read, O_NOFOLLOW);
  rules.allow(confinement.scratch, may_read | may_list | may_write | may_truncate | may_make_file | may_make_folder |
                                       may_remove_file | may_remove_folder | may_move);
  rules.enforce();
}

}  // namespace gridscope
