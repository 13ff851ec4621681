#pragma once

#include <filesystem>

namespace gridscope {

/// Adds the running program to this user's menu, and returns the entry's file.
std::filesystem::path add_to_menu();
/// Returns whether there was an entry.
bool remove_from_menu();

}  // namespace gridscope
