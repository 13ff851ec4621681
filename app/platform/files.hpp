#pragma once

#include <filesystem>
#include <optional>
#include <string>
#include <string_view>

namespace gridscope {

/// Returns the file of the running program.
std::filesystem::path own_program();

/// Returns the path of a font, shader, lesson or kernel that is installed with the program:
/// `resource_path("lessons/vector.toml")`.
std::filesystem::path resource_path(const std::filesystem::path& relative);
/// Returns the path of one of the programs behind the `gridscope` command.
std::filesystem::path helper_path(std::string_view name);

/// Returns the folder for this user's unsaved work and recent files. It may not exist yet.
std::filesystem::path state_folder();
/// Returns the folder in which this user's desktop looks for applications and icons.
std::filesystem::path data_folder();

/// This is a new folder that only this user can read. The destructor removes it with all that is in it.
class TemporaryFolder {
 public:
  explicit TemporaryFolder(std::string_view stem = "gridscope-");
  ~TemporaryFolder();
  TemporaryFolder(const TemporaryFolder&) = delete;
  TemporaryFolder& operator=(const TemporaryFolder&) = delete;

  const std::filesystem::path& path() const { return path_; }

 private:
  std::filesystem::path path_;
};

/// Returns the first program of that name on the search path.
std::optional<std::filesystem::path> find_program(std::string_view name);

/// Returns the file's extension in lower case, such as ".png".
std::string ending_of(const std::filesystem::path& file);

std::string read_file(const std::filesystem::path& path);
/// Replaces a regular file in one step, so a reader sees the old contents or the new, and a failure leaves the old
/// ones. The file keeps its permissions, and a symbolic link to it stays a link. What cannot be replaced is written to:
/// a FIFO, a device, a stream such as /dev/stdout, or a file in a read-only folder.
void write_file(const std::filesystem::path& path, std::string_view contents);

}  // namespace gridscope
