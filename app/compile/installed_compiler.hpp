#pragma once

#include <filesystem>
#include <stop_token>
#include <string>
#include <vector>

namespace gridscope {

/// Returns the command of the script behind `install-compiler`. The action is `find` or `install`.
std::vector<std::string> installer_command(const char* action);
/// Returns the folder that `install-compiler` has filled, or an empty path.
std::filesystem::path installed_compiler_folder(const std::stop_token& stop);

/// Returns the folder of a toolkit's headers: that of this build, the installed compiler's, or that of the nvcc on
/// PATH. The path is empty if there is none.
std::filesystem::path toolkit_header_folder(const std::stop_token& stop);

}  // namespace gridscope
