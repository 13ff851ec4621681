#pragma once

#include <filesystem>
#include <string>
#include <vector>

#include "app/platform/process.hpp"

namespace gridscope::testing {

/// The `gridscope` that was built with these tests.
std::filesystem::path gridscope_binary();

/// Runs it with no display, no GPU in sight, and the root as its working directory.
ProcessResult gridscope(const std::vector<std::string>& arguments);

/// A new folder, with a space in its name, that is removed afterwards.
class ScratchFolder {
 public:
  ScratchFolder();
  ~ScratchFolder();
  ScratchFolder(const ScratchFolder&) = delete;
  ScratchFolder& operator=(const ScratchFolder&) = delete;

  const std::filesystem::path& path() const { return path_; }

 private:
  std::filesystem::path path_;
};

}  // namespace gridscope::testing
