#pragma once

// What is kept for the user from one run to the next, in their state folder.

#include <filesystem>
#include <optional>
#include <vector>

#include "app/scene/document.hpp"

namespace gridscope {

/// What the window last showed, saved or not. Nothing if there is none, or it cannot be read.
std::optional<Document> last_work();
void keep_work(const Document& document);

/// The folder of scenes that the gallery last showed.
std::optional<std::filesystem::path> last_folder();
void keep_folder(const std::filesystem::path& folder);

/// The newest first.
std::vector<std::filesystem::path> recent_files();
void add_recent_file(const std::filesystem::path& file);

}  // namespace gridscope
