#pragma once

// A program's own files are the visible files beside its sources, and the headers that those include. They are all of
// the user's files that a confined build or run can read.

#include <filesystem>
#include <set>
#include <string_view>
#include <vector>

#include "app/host/build/sources.hpp"

namespace gridscope {

/// Returns the folder that a source is in, with no link in its path.
std::filesystem::path folder_of(const SourceFile& source);

/// Returns the visible regular files directly in the sources' folders, in order. A link counts if it leads to one of
/// them. Of a crowded folder it returns only 2,000: first those that the sources or `mentions` name, and then code.
std::vector<std::filesystem::path> files_beside(const Sources& sources, std::string_view mentions = "");

/// Returns the sources beside the program's that it does not include, and that might be linked with it.
std::vector<SourceFile> sources_beside(const Sources& sources);

/// Takes `"name"` or `<name>`. The path is empty unless that is one of the program's own headers.
std::filesystem::path included_file(std::string_view written, const std::filesystem::path& includer,
                                    const Sources& sources);

/// Returns the folder near the first source, such as `../include`, that has the header and that a Makefile is likely to
/// name. The path is empty if there is none, or if two are equally near.
std::filesystem::path nearby_folder_with(std::string_view header, const Sources& sources);

/// Follows the `#include` directives of the sources, and of the headers that they lead to.
std::set<std::filesystem::path> own_headers(const Sources& sources);

bool is_own_file(const std::filesystem::path& file, const Sources& sources);

}  // namespace gridscope
