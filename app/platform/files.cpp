#include "app/platform/files.hpp"

#include <unistd.h>

#include <cerrno>
#include <fstream>
#include <sstream>
#include <system_error>

#include "app/base/error.hpp"

namespace gridscope {
namespace fs = std::filesystem;
namespace {

/// The folder that holds bin/, libexec/ and share/: the build tree or an installation.
fs::path prefix() {
  const fs::path folder = fs::read_symlink("/proc/self/exe").parent_path();
  return folder.filename() == "bin" ? folder.parent_path() : folder.parent_path().parent_path();
}

}  // namespace

fs::path resource_path(const fs::path& relative) { return prefix() / "share/gridscope" / relative; }

fs::path helper_path(std::string_view name) { return prefix() / "libexec/gridscope" / name; }

std::string read_file(const fs::path& path) {
  const std::ifstream file(path, std::ios::binary);
  if (!file) throw Error("Cannot read {}: {}.", path.string(), std::generic_category().message(errno));
  std::ostringstream contents;
  contents << file.rdbuf();
  return std::move(contents).str();
}

void write_file(const fs::path& path, std::string_view contents) {
  const fs::path draft = fmt::format("{}.{}.tmp", path.string(), getpid());
  std::ofstream file(draft, std::ios::binary);
  file << contents;
  file.close();
  std::error_code failure(file ? 0 : errno, std::generic_category());
  if (!failure) fs::rename(draft, path, failure);
  if (!failure) return;
  std::error_code ignored;
  fs::remove(draft, ignored);
  throw Error("Cannot write {}: {}.", path.string(), failure.message());
}

}  // namespace gridscope
