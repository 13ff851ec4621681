#pragma once

// What is kept for the user from one run to the next, in their state folder.

#include <filesystem>
#include <optional>
#include <string>
#include <vector>

#include "app/scene/document.hpp"

namespace gridscope {

/// What the window last showed, saved or not. Nothing if there is none, or it cannot be read.
std::optional<Document> last_work();

/// Keeps one window's work as the last.
class WorkKeeper {
 public:
  WorkKeeper();
  /// If another window has kept its own since, that goes to a file of its own among the recent ones, which is returned.
  std::optional<std::filesystem::path> keep(const Document& document);

 private:
  /// What this window last read there or wrote.
  std::string known_;
};

/// The folder of scenes that the gallery last showed.
std::optional<std::filesystem::path> last_folder();
void keep_folder(const std::filesystem::path& folder);

/// The newest first.
std::vector<std::filesystem::path> recent_files();
void add_recent_file(const std::filesystem::path& file);

}  // namespace gridscope
