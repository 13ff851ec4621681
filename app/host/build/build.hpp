#pragma once

#include <filesystem>
#include <map>
#include <optional>
#include <stop_token>
#include <string>
#include <vector>

#include "app/compile/debug/symbol_types.hpp"
#include "app/compile/nvrtc/nvrtc.hpp"
#include "app/host/site.hpp"
#include "app/platform/files.hpp"

namespace gridscope {

struct SourceFile {
  /// The path is absolute. The file need not exist, as its text is given.
  std::filesystem::path path;
  std::string text;
};

/// A whole program is built from these.
struct Sources {
  std::vector<SourceFile> files;
  std::vector<std::filesystem::path> include_folders;
  /// Each definition is `NAME` or `NAME=VALUE`.
  std::vector<std::string> definitions;

  /// Returns the definitions as lines of source.
  std::string defining_lines() const;
  /// Returns one of the files, or a header as it is on the disk. The text is empty if it cannot be read.
  std::string text_of(const std::filesystem::path& file) const;
};

/// Parses each of a program's files once, when it is first asked for.
class ParsedFiles {
 public:
  explicit ParsedFiles(const Sources& sources) : sources_(sources) {}

  const std::shared_ptr<const Syntax>& of(const std::filesystem::path& file);
  /// Returns the nodes of the statement at a site.
  const std::vector<const Node*>& statement_at(const Site& site);
  /// Says whether that statement names `word`, itself or through a macro.
  bool statement_names(const Site& site, std::string_view word);

 private:
  const Sources& sources_;
  std::map<Site, std::vector<const Node*>> statements_;
  std::map<std::filesystem::path, std::shared_ptr<const Syntax>> parsed_;
};

/// A build is a program linked against app/platform/runtime/. Its files last as long as this object.
class Build {
 public:
  /// `calls` are the functions that are to be passed on to gridscope. Throws if the program cannot be built.
  Build(const Sources& sources, const std::vector<std::string_view>& calls, std::stop_token stop);

  ParsedFiles& parsed_files() { return parsed_; }
  std::filesystem::path executable() const { return folder_.path() / "program"; }
  /// Returns what a kernel takes of an SM in a release build.
  Optimised usage_of(const std::string& symbol, int capability);

 private:
  /// Returns the arguments that compile each file's copy. nvcc hands them to a shell, so none is the user's text.
  std::vector<std::vector<std::string>> write_copies(SharedTypes shared_types);
  /// Returns nvcc's messages if it fails.
  std::optional<std::string> compile_all(SharedTypes shared_types);
  /// Returns what the assembler says of a release build.
  std::string assembler_log(int capability);
  std::vector<std::string> openmp_option();
  std::string path_in(std::string_view name) const { return (folder_.path() / name).string(); }

  const Sources& sources_;
  ParsedFiles parsed_{sources_};
  std::stop_token stop_;
  std::vector<std::string> nvcc_;
  TemporaryFolder folder_;
  std::string assembler_log_;
};

}  // namespace gridscope
