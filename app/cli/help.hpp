#pragma once

#include <CLI/App.hpp>
#include <string>

namespace gridscope {

/// Returns what `--help` prints for the program or for one of its commands. It has no line over 80 columns.
std::string help_text(const CLI::App& command);

}  // namespace gridscope
