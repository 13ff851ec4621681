#include "app/host/process/confined_folder.hpp"

#include <algorithm>

#include "app/host/build/own_files.hpp"
#include "app/source/cpp_tokens.hpp"

namespace gridscope {

ConfinedFolder::ConfinedFolder(const Sources& sources, const std::string& mentions)
    : readable_(files_beside(sources, mentions)) {
  const std::filesystem::path original = folder_of(sources.files.front());
  for (const std::filesystem::path& file : readable_) {
    if (file.parent_path() == original) std::filesystem::create_symlink(file, path() / file.filename());
  }
  std::ranges::copy(own_headers(sources), std::back_inserter(readable_));
  for (const SourceFile& source : sources.files) make_folders_named_in(source.text, original);
}

/// A program that writes "results/sum.txt" counts on the folder that its author has made.
void ConfinedFolder::make_folders_named_in(std::string_view text, const std::filesystem::path& original) const {
  for (const CppToken& token : cpp_tokens_without_comments(text)) {
    const std::size_t slash = token.text.rfind('/');
    if (!token.text.starts_with('"') || slash == std::string_view::npos) continue;
    const auto named = std::filesystem::path(token.text.substr(1, slash - 1)).lexically_normal();
    std::error_code ignored;
    if (named.is_relative() && !named.native().starts_with('.') &&
        std::filesystem::is_directory(original / named, ignored))
      std::filesystem::create_directories(path() / named, ignored);
  }
}

}  // namespace gridscope
