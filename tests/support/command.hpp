#pragma once

#include <filesystem>
#include <string>
#include <vector>

#include "app/platform/files.hpp"
#include "app/platform/process/process.hpp"

namespace gridscope::testing {

/// Returns the `gridscope` that was built with these tests.
std::filesystem::path gridscope_binary();

/// Runs `gridscope` with no display, no GPU in sight, and the root as its working directory.
ProcessResult gridscope(const std::vector<std::string>& arguments);

/// This is a new folder, with a space in its name, that is removed afterwards.
struct ScratchFolder : TemporaryFolder {
  ScratchFolder() : TemporaryFolder("gridscope test ") {}
};

}  // namespace gridscope::testing
