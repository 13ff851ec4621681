#include "app/host/build/toolchain.hpp"

#include <cstdlib>
#include <optional>
#include <utility>

#include "app/base/error.hpp"
#include "app/base/words.hpp"
#include "app/compile/installed_compiler.hpp"
#include "app/platform/files.hpp"
#include "app/platform/process/child.hpp"
#include "app/platform/process/process.hpp"

namespace gridscope {
namespace {

namespace fs = std::filesystem;

constexpr std::chrono::seconds time_to_answer{30};
constexpr const char* conda_compiler = "x86_64-conda-linux-gnu-g++";

bool is_there(const fs::path& file) {
  std::error_code unknown;
  return fs::exists(file, unknown);
}

std::optional<Toolchain> if_complete(Toolchain toolchain) {
  return is_there(toolchain.nvcc) && is_there(toolchain.host_compiler) ? std::optional(toolchain) : std::nullopt;
}

std::optional<Toolchain> installed_toolchain(const std::stop_token& stop) {
  const fs::path folder = installed_compiler_folder(stop);
  if (folder.empty()) return std::nullopt;
  const fs::path programs = folder / "bin";
  return if_complete({programs / "nvcc", programs / conda_compiler});
}

fs::path real_folder_of(const fs::path& nvcc, const std::stop_token& stop) {
  constexpr std::string_view setting = "#$ _HERE_=";
  const std::string steps = run_process({nvcc.string(), "--dryrun", "-E", "any.cu"}, "", time_to_answer, stop).err;
  for (const std::string_view line : lines_of(steps)) {
    if (line.starts_with(setting)) return line.substr(setting.size());
  }
  return nvcc.parent_path();
}

std::optional<fs::path> host_compiler_for(const fs::path& nvcc_folder) {
  const char* chosen = std::getenv("NVCC_CCBIN");
  if (chosen != nullptr && *chosen != '\0')
    return find_program(fs::is_directory(chosen) ? (fs::path(chosen) / "g++").string() : chosen);
  // Conda and Debian put a compiler that nvcc accepts beside it.
  for (const char* name : {conda_compiler, "g++"}) {
    if (is_there(nvcc_folder / name)) return nvcc_folder / name;
  }
  const std::optional<fs::path> usual = find_program("g++");
  // A confined build cannot reach ccache's files.
  return usual && fs::canonical(*usual).filename() == "ccache" ? find_program("/usr/bin/g++") : usual;
}

Toolchain users_toolchain(const std::stop_token& stop) {
  const auto missing = [](const std::string& what) {
    return Error("Building a whole program needs {}: 'gridscope install-compiler' downloads one.", what);
  };
  const std::optional<fs::path> found = find_program("nvcc");
  if (!found) throw missing("nvcc, and there is none on PATH");
  const fs::path nvcc = fs::canonical(*found);
  const std::string version = run_process({nvcc.string(), "--version"}, "", time_to_answer, stop).out;
  for (const int release : {12, 13}) {
    if (version.find(fmt::format("release {}.", release)) == std::string::npos) continue;
    const fs::path folder = real_folder_of(nvcc, stop);
    const std::optional<fs::path> host_compiler = host_compiler_for(folder);
    if (!host_compiler) throw missing("g++ as well as nvcc, and there is none on PATH");
    return {nvcc, *host_compiler, folder, release};
  }
  throw missing(fmt::format("the nvcc of CUDA 12 or 13, and {} is another", found->string()));
}

}  // namespace

std::vector<fs::path> Toolchain::folders() const {
  // Debian keeps nvcc's settings apart from it.
  std::vector<fs::path> all = {"/etc/nvcc.profile", nvcc, host_compiler};
  for (const fs::path& programs : {fs::canonical(nvcc_folder), fs::canonical(host_compiler).parent_path()}) {
    // The folder above `bin` may be the user's home, so it is not taken whole.
    if (programs.filename() != "bin") continue;
    for (const char* part : {"bin", "include", "lib", "lib64", "libexec", "nvvm", "targets", "x86_64-conda-linux-gnu"})
      all.push_back(programs.parent_path() / part);
  }
  return all;
}

Toolchain find_toolchain(const std::stop_token& stop) {
  std::optional<Toolchain> pinned = if_complete({GRIDSCOPE_NVCC, GRIDSCOPE_HOST_COMPILER});
  if (!pinned) pinned = installed_toolchain(stop);
  return pinned ? *pinned : users_toolchain(stop);
}

bool has_toolchain() {
  try {
    find_toolchain();
    return true;
  } catch (const std::runtime_error&) {
    return false;
  }
}

void install_toolchain(const std::function<void(std::string_view)>& on_progress, const std::stop_token& stop) {
  constexpr std::string_view own_mark = "gridscope: ";
  std::string line;
  std::string last_message;
  const auto on_output = [&](std::string_view text) {
    for (const char each : text) {
      if (each != '\n' && each != '\r') {
        line += each;
      } else if (std::string whole(trimmed(std::exchange(line, ""))); !whole.empty()) {
        if (whole.starts_with(own_mark)) last_message = whole = capitalised(whole.substr(own_mark.size()));
        if (on_progress) on_progress(whole);
      }
    }
  };
  const std::vector<std::string> command = installer_command("install");
  const Child::Ending ending =
      Child({.program = command.front(), .arguments = command, .on_output = on_output}, stop).wait();
  if (stop.stop_requested()) throw Cancelled();
  if (ending.status != 0 || ending.signal != 0) throw Error("The compiler could not be installed. {}", last_message);
}

}  // namespace gridscope
