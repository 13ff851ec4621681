#include "app/platform/files.hpp"

#include <unistd.h>

#include <cerrno>
#include <cstdlib>
#include <fstream>
#include <sstream>
#include <system_error>

#include "app/base/error.hpp"
#include "app/base/words.hpp"

namespace gridscope {
namespace fs = std::filesystem;
namespace {

/// Returns the folder that holds bin/, libexec/ and share/: the build tree or an installation.
fs::path prefix() {
  const fs::path folder = own_program().parent_path();
  return folder.filename() == "bin" ? folder.parent_path() : folder.parent_path().parent_path();
}

fs::path users_folder(const char* variable, const char* under_home) {
  const char* chosen = std::getenv(variable);
  const char* home = std::getenv("HOME");
  return chosen != nullptr && *chosen == '/' ? fs::path(chosen) : fs::path(home == nullptr ? "/" : home) / under_home;
}

}  // namespace

fs::path own_program() { return fs::read_symlink("/proc/self/exe"); }

fs::path resource_path(const fs::path& relative) { return prefix() / "share/gridscope" / relative; }

fs::path helper_path(std::string_view name) { return prefix() / "libexec/gridscope" / name; }

fs::path state_folder() { return users_folder("XDG_STATE_HOME", ".local/state") / "gridscope"; }

fs::path data_folder() { return users_folder("XDG_DATA_HOME", ".local/share"); }

TemporaryFolder::TemporaryFolder(std::string_view stem) {
  std::string name = (fs::temp_directory_path() / stem).string() + "XXXXXX";
  if (mkdtemp(name.data()) == nullptr) throw Error("Cannot make {}: {}.", name, std::generic_category().message(errno));
  path_ = fs::canonical(name);
}

TemporaryFolder::~TemporaryFolder() {
  std::error_code ignored;
  fs::remove_all(path_, ignored);
}

std::optional<fs::path> find_program(std::string_view name) {
  const char* folders = std::getenv("PATH");
  std::istringstream list(folders == nullptr ? "" : folders);
  for (std::string folder; std::getline(list, folder, ':');) {
    if (const fs::path file = fs::path(folder) / name; access(file.c_str(), X_OK) == 0) return fs::absolute(file);
  }
  return std::nullopt;
}

std::string ending_of(const fs::path& file) { return lower_case(file.extension().string()); }

std::string read_file(const fs::path& path) {
  if (std::error_code ignored; fs::is_directory(path, ignored))
    throw Error("Cannot read {}: it is a folder.", path.string());
  const std::ifstream file(path, std::ios::binary);
  if (!file) throw Error("Cannot read {}: {}.", path.string(), std::generic_category().message(errno));
  std::ostringstream contents;
  contents << file.rdbuf();
  return std::move(contents).str();
}

}  // namespace gridscope
