#pragma once

#include <filesystem>
#include <string>
#include <vector>

namespace gridscope {

struct SourceFile {
  /// The path is absolute. The file need not exist, as its text is given.
  std::filesystem::path path;
  std::string text;

  bool operator==(const SourceFile&) const = default;
};

/// A whole program is built from these.
struct Sources {
  std::vector<SourceFile> files;
  std::vector<std::filesystem::path> include_folders;
  /// Each definition is `NAME` or `NAME=VALUE`.
  std::vector<std::string> definitions;
  /// These options of nvcc allow more than plain CUDA C++.
  std::vector<std::string> language_options;
  /// A program is trusted if the user has asked to run it with their own rights.
  bool is_trusted = false;
  /// If this is set, the sources have no header outside this folder, whose path has no link.
  std::filesystem::path only_within;

  /// Returns the definitions as lines of source.
  std::string defining_lines() const;
  /// Returns one of the files, or a header as it is on the disk. The text is empty if it cannot be read. A program can
  /// name any path as that of its code, so unless it is trusted, only its own files can be read.
  std::string text_of(const std::filesystem::path& file) const;
  bool operator==(const Sources&) const = default;
};

}  // namespace gridscope
