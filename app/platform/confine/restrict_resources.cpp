#include <sys/resource.h>
#include <sys/stat.h>
#include <sys/syscall.h>
#include <unistd.h>

#include <algorithm>
#include <csignal>
#include <thread>

#include "app/base/error.hpp"
#include "app/platform/confine/restrictions.hpp"

namespace gridscope {

void restrict_resources(const Confinement& confinement, const StartKey& key) {
  const auto lower_limit = [&](decltype(RLIMIT_AS) resource, rlim_t most) {
    rlimit limit{};
    getrlimit(resource, &limit);
    limit.rlim_cur = limit.rlim_max = std::min(limit.rlim_max, most);
    if (syscall(SYS_prlimit64, 0L, static_cast<long>(resource), &limit, nullptr, key[0], key[1]) != 0)
      throw Error("Host code cannot be confined, as this system sets no limits.");
  };
  // A program may reserve all of the device's memory as managed memory, and touch little of it.
  constexpr rlim_t untouched_bytes = rlim_t{32} << 30;
  constexpr rlim_t most_descriptors = 1024;
  const Allowance& allowance = confinement.allowance;
  lower_limit(RLIMIT_CPU, (confinement.time_limit.count() + 1) * (std::thread::hardware_concurrency() + 1));
  lower_limit(RLIMIT_FSIZE, allowance.written_bytes);
  std::signal(SIGXFSZ, SIG_DFL);
  lower_limit(RLIMIT_NOFILE, most_descriptors);
  // With a limit of 0, the kernel would still start the system's collector of crashes.
  lower_limit(RLIMIT_CORE, 1);
  umask(S_IRWXG | S_IRWXO);
  lower_limit(RLIMIT_AS, allowance.memory_bytes + untouched_bytes);
  if (confinement.role == Confinement::Role::tool) lower_limit(RLIMIT_DATA, allowance.memory_bytes);
}

}  // namespace gridscope
