#include "app/platform/process/consumption.hpp"

#include <sys/stat.h>

#include <fstream>
#include <map>
#include <sstream>

#include "app/platform/system.hpp"

namespace gridscope {
namespace {

namespace fs = std::filesystem;
using ProcessFigures = std::map<std::string, std::size_t>;

/// Reads a file of /proc whose lines are like "VmRSS: 12 kB".
ProcessFigures figures_in(const fs::path& file) {
  ProcessFigures figures;
  std::ifstream lines(file);
  for (std::string line; std::getline(lines, line);) {
    std::string name;
    if (std::size_t value = 0; std::istringstream(line) >> name >> value) figures[name] = value;
  }
  return figures;
}

/// The first thread may have ended, and then only the others tell of the process's memory.
ProcessFigures status_of(const fs::path& process) {
  std::error_code ended;
  for (fs::directory_iterator task(process / "task", ended), end; task != end; task.increment(ended)) {
    if (ProcessFigures status = figures_in(task->path() / "status"); status.contains("VmRSS:")) return status;
  }
  return {};
}

std::size_t memory_in(ProcessFigures status) {
  return (status["RssAnon:"] + status["RssShmem:"] + status["VmSwap:"] + status["VmPTE:"]) * 1024;
}

std::optional<Limit> limit_passed_in(const fs::path& scratch, const Allowance& allowance) {
  constexpr std::size_t block_bytes = 512;
  std::size_t files = 0;
  std::size_t bytes = 0;
  std::error_code removed;
  for (fs::recursive_directory_iterator entry(scratch, removed), end; entry != end; entry.increment(removed)) {
    // The links are gridscope's own.
    if (std::error_code unknown; entry->is_symlink(unknown)) continue;
    if (struct stat status{}; lstat(entry->path().c_str(), &status) == 0) bytes += status.st_blocks * block_bytes;
    if (++files > allowance.files) return Limit::files;
    if (bytes > allowance.written_bytes) return Limit::written;
  }
  return std::nullopt;
}

}  // namespace

std::optional<Limit> limit_passed_by(int process, const Confinement& confinement) {
  const Allowance& allowance = confinement.allowance;
  const fs::path folder = "/proc/" + std::to_string(process);
  ProcessFigures status = status_of(folder);
  if (status["Threads:"] > allowance.threads) return Limit::threads;
  const std::size_t memory = memory_in(status);
  if (memory > allowance.memory_bytes) return Limit::memory;
  // A program's device memory is in this process, so the two together must leave the computer some.
  if (memory + memory_in(status_of("/proc/self")) > machine_memory() / 8 * 7) return Limit::computers_memory;
  // These figures count what went into files that have no name any more, by calls and through mapped memory.
  ProcessFigures traffic = figures_in(folder / "io");
  if (traffic["wchar:"] > allowance.written_bytes + allowance.output_bytes ||
      traffic["write_bytes:"] > allowance.written_bytes + traffic["cancelled_write_bytes:"])
    return Limit::written;
  return limit_passed_in(confinement.scratch, allowance);
}

}  // namespace gridscope
