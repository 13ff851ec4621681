#pragma once

#include <string>
#include <string_view>

#include "app/host/build/sources.hpp"
#include "app/platform/files.hpp"

namespace gridscope {

/// A confined program works in this folder, which stands in for that of its first source. It has a link for each file
/// there, so making it takes no longer for large files. app/platform/runtime/ copies a file that the program writes to.
class ConfinedFolder {
 public:
  /// `mentions` is any text beside the sources that may name files, such as the program's arguments.
  ConfinedFolder(const Sources& sources, const std::string& mentions);

  const std::filesystem::path& path() const { return folder_.path(); }
  /// Returns the user's files that the program may read.
  const std::vector<std::filesystem::path>& readable() const { return readable_; }

 private:
  void make_folders_named_in(std::string_view text, const std::filesystem::path& original) const;

  TemporaryFolder folder_;
  std::vector<std::filesystem::path> readable_;
};

}  // namespace gridscope
