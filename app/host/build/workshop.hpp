#pragma once

#include <optional>
#include <stop_token>
#include <string>
#include <vector>

#include "app/host/build/sources.hpp"
#include "app/host/build/toolchain.hpp"
#include "app/platform/files.hpp"

namespace gridscope {

/// A workshop is the folder of one build, and the only way to run nvcc in it. Unless the sources are trusted, nvcc and
/// all that it starts are confined.
class Workshop {
 public:
  struct Result {
    bool succeeded = false;
    /// This is all that the tools printed.
    std::string log;
  };

  Workshop(const Sources& sources, std::stop_token stop);

  void stop_with(std::stop_token stop) { stop_ = std::move(stop); }
  const Toolchain& toolchain() const { return toolchain_; }
  const std::filesystem::path& folder() const { return folder_.path(); }
  std::string path_in(std::string_view name) const { return (folder() / name).string(); }

  /// Runs nvcc with the parts' arguments, one after another. nvcc hands them to a shell, so none is the user's text.
  Result run_nvcc(std::initializer_list<std::vector<std::string>> parts) const;

 private:
  /// Returns nothing if the time is up.
  std::optional<Result> run_freely(const std::vector<std::string>& command) const;
  std::optional<Result> run_confined(const std::vector<std::string>& command) const;

  const Sources& sources_;
  std::stop_token stop_;
  Toolchain toolchain_;
  TemporaryFolder folder_;
};

}  // namespace gridscope
