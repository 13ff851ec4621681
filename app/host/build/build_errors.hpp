#pragma once

#include <filesystem>
#include <string>
#include <vector>

#include "app/base/error.hpp"
#include "app/program/diagnostic.hpp"

namespace gridscope {

struct BuildWarning {
  std::filesystem::path file;
  Diagnostic diagnostic;
};

/// Returns the warnings of nvcc's own front end, each once.
std::vector<BuildWarning> warnings_in(std::string_view log);

/// Returns the header that the compiler could not find. The name is empty if there is none.
std::string missing_header_in(const std::string& log);
/// Returns the symbols that the linker could not find.
std::vector<std::string> undefined_in(const std::string& log);

/// Says why a build in `folder` failed. The first line does so by itself, and the compiler's first messages may follow.
Error build_error(const std::string& log, const std::filesystem::path& folder);

}  // namespace gridscope
