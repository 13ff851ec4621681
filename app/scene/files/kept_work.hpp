#pragma once

// The user's state folder keeps unsaved work, the recent files and the gallery's folder from one run to the next.

#include <filesystem>
#include <optional>
#include <string>
#include <vector>

#include "app/platform/file_lock.hpp"
#include "app/scene/document.hpp"

namespace gridscope {

/// Returns the work of the window that changed last, or nothing if that cannot be read.
std::optional<Document> last_work();

/// Keeps one window's work in a file that no other open window writes. A window that opens alone takes over the file
/// of the last work. Any other window gets a new file.
class WorkKeeper {
 public:
  WorkKeeper();
  /// Makes `document` the last work. If that was another window's, its file joins the recent files and is returned.
  std::optional<std::filesystem::path> keep(const Document& document);

 private:
  std::string file_name_;
  /// Every open window holds a shared lock on the same file.
  std::optional<FileLock> presence_;
};

/// Returns the folder of scenes that the gallery last showed.
std::optional<std::filesystem::path> last_folder();
void keep_folder(const std::filesystem::path& folder);

/// The newest file comes first.
std::vector<std::filesystem::path> recent_files();
void add_recent_file(const std::filesystem::path& file);

}  // namespace gridscope
