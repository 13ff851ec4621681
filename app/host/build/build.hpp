#pragma once

#include <filesystem>
#include <optional>
#include <stop_token>
#include <string>
#include <vector>

#include "app/compile/nvrtc/nvrtc.hpp"
#include "app/platform/files.hpp"

namespace gridscope {

struct SourceFile {
  /// Absolute. With `text`, it need not exist.
  std::filesystem::path path;
  std::string text;
};

/// What a whole program is built from.
struct Sources {
  std::vector<SourceFile> files;
  std::vector<std::filesystem::path> include_folders;
  /// `NAME` or `NAME=VALUE`.
  std::vector<std::string> definitions;

  /// The definitions as lines of source.
  std::string defining_lines() const;
  /// One of the files, or a header as it is on the disk. Empty if it cannot be read as text.
  std::string text_of(const std::filesystem::path& file) const;
};

/// Whether the source defines `main`.
bool has_main(std::string_view source);

/// A program linked against app/platform/runtime/, which lasts as long as this does.
class Build {
 public:
  /// `calls` are the functions that are to be passed on to gridscope. Throws if the program cannot be built.
  Build(const Sources& sources, const std::vector<std::string_view>& calls, std::stop_token stop);

  std::filesystem::path executable() const { return folder_.path() / "program"; }
  /// What a kernel takes of an SM in a release build.
  Optimised usage_of(const std::string& symbol, int capability);

 private:
  /// For each file, the arguments that compile its copy. nvcc hands them to a shell, so none is the user's text.
  std::vector<std::vector<std::string>> write_copies(bool with_shared_types) const;
  /// Returns nvcc's messages if it fails.
  std::optional<std::string> compile_all(bool with_shared_types);
  /// What the assembler says of a release build.
  std::string assembler_log(int capability) const;
  std::string path_in(std::string_view name) const { return (folder_.path() / name).string(); }

  const Sources& sources_;
  std::stop_token stop_;
  std::vector<std::string> nvcc_;
  TemporaryFolder folder_;
  std::string assembler_log_;
};

}  // namespace gridscope
