#pragma once

#include <filesystem>
#include <map>
#include <optional>
#include <stop_token>
#include <string>
#include <vector>

#include "app/compile/debug/symbol_types.hpp"
#include "app/compile/nvrtc/nvrtc.hpp"
#include "app/host/build/build_errors.hpp"
#include "app/host/build/sources.hpp"
#include "app/host/build/workshop.hpp"
#include "app/host/site.hpp"

namespace gridscope {

/// Device code is compiled for this compute capability.
inline constexpr int built_capability = 75;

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
  /// `calls` are the functions that are to be passed on to gridscope. The build is confined unless the sources are
  /// trusted. Throws if the program cannot be built.
  Build(Sources sources, const std::vector<std::string_view>& calls, std::stop_token stop);

  /// Returns the sources, with the files and the folders of headers that the build has found to be needed.
  const Sources& sources() const { return sources_; }
  const Toolchain& toolchain() const { return workshop_.toolchain(); }
  const std::vector<BuildWarning>& warnings() const { return warnings_; }
  ParsedFiles& parsed_files() { return parsed_; }
  std::filesystem::path executable() const { return workshop_.folder() / "program"; }
  /// Later runs of the compiler follow this token in place of the first.
  void stop_with(std::stop_token stop) { workshop_.stop_with(std::move(stop)); }
  /// Returns what a kernel takes of an SM in a release build.
  Optimised usage_of(const std::string& symbol, int capability);

 private:
  /// Writes a copy of one source, and returns the arguments that compile it. The copy's path is the last.
  std::vector<std::string> write_copy(std::size_t source, SharedTypes shared_types);
  void compile(std::size_t source);
  /// Looks for a missing header nearby, and says whether it is there.
  bool find_header(const std::string& header);
  /// Puts an empty header in the place of a missing one, which does if nothing of it is used. Says whether it could.
  bool leave_out_header(const std::string& header);
  Workshop::Result link(const std::vector<std::string_view>& calls);
  /// Returns what the assembler says of a release build.
  std::string assembler_log(int capability);
  std::vector<std::string> openmp_option();

  Sources sources_;
  ParsedFiles parsed_{sources_};
  Workshop workshop_;
  /// Strings are passed on byte for byte once a source has turned out not to be UTF-8.
  bool passes_bytes_ = false;
  /// These are the compiler's messages about the headers that have been left out.
  std::string missing_headers_log_;
  std::string assembler_log_;
  std::vector<BuildWarning> warnings_;
};

}  // namespace gridscope
