#include "app/host/build/own_files.hpp"

#include <algorithm>

#include "app/base/error.hpp"
#include "app/base/words.hpp"
#include "app/platform/files.hpp"
#include "app/platform/text_file.hpp"
#include "app/source/header_copies.hpp"

namespace gridscope {
namespace {

namespace fs = std::filesystem;

constexpr std::size_t most_files_beside = 2000;
constexpr std::size_t most_sources_beside = 200;
constexpr std::size_t most_headers = 2000;

bool is_hidden(const fs::path& name) { return name.native().starts_with('.') && name != "." && name != ".."; }

bool is_source_name(const fs::path& file) { return is_any_of(ending_of(file), {".cu", ".c", ".cc", ".cpp", ".cxx"}); }

bool is_code_name(const fs::path& file) {
  return is_source_name(file) || is_any_of(ending_of(file), {".h", ".hh", ".hpp", ".hxx", ".cuh", ".hu", ".inc", ".inl",
                                                             ".ipp", ".tpp", ".tcc"});
}

fs::path without_links(const fs::path& path) {
  std::error_code unknown;
  return fs::weakly_canonical(path, unknown);
}

/// Says whether the file is visible, regular and really in `folder`, whose path has no link.
bool lies_in(const fs::path& file, const fs::path& folder) {
  const fs::path real = without_links(file);
  std::error_code unknown;
  return !is_hidden(file.filename()) && !is_hidden(real.filename()) && real.parent_path() == folder &&
         fs::is_regular_file(real, unknown);
}

/// Returns the header that `name` means from `folder`, if a program may have it.
fs::path header_in(const fs::path& folder, const fs::path& name) {
  if (name.is_absolute() || std::ranges::any_of(name, is_hidden)) return {};
  fs::path header = without_links(folder);
  for (const fs::path& part : name) {
    if (part != ".") header = part == ".." ? header.parent_path() : header / part;
    // A path that climbs to the root is as good as an absolute one.
    if (header == header.root_path()) return {};
  }
  if (!lies_in(header, header.parent_path())) return {};
  header = without_links(header);
  return is_code_name(header) ? header : fs::path();
}

/// Returns each header as it is written. The parser is not asked, as it would take a process for each header.
std::vector<std::string> includes_in(std::string_view text) {
  constexpr std::string_view keyword = "include";
  std::vector<std::string> headers;
  for (std::string_view line : lines_of(text)) {
    if (line = trimmed(line); !line.starts_with('#')) continue;
    if (line = trimmed(line.substr(1)); !line.starts_with(keyword)) continue;
    if (line = trimmed(line.substr(keyword.size())); !line.starts_with('"') && !line.starts_with('<')) continue;
    if (const std::size_t end = line.find_first_of("\">", 1); end != std::string_view::npos)
      headers.emplace_back(line.substr(0, end + 1));
  }
  return headers;
}

std::string text_or_nothing(const fs::path& file) {
  try {
    return read_text_file(file);
  } catch (const Error&) {
    return "";
  }
}

void keep_likeliest(std::vector<fs::path>& files, const Sources& sources, std::string text) {
  for (const SourceFile& source : sources.files) text += '\n' + source.text;
  const auto is_named = [&](const fs::path& file) { return text.find(file.filename().native()) != std::string::npos; };
  std::ranges::partition(std::ranges::partition(files, is_named), is_code_name);
  files.resize(most_files_beside);
}

/// Returns the header with those that it includes written in, each once.
std::string flattened(const fs::path& header, const Sources& sources, std::set<fs::path>& seen) {
  constexpr std::size_t longest_header = 1 << 16;
  const std::string own = seen.insert(header).second ? text_or_nothing(header) : "";
  std::string text;
  // A library of one header, as for reading images, has nothing for a kernel.
  for (const std::string_view line : own.size() > longest_header ? std::vector<std::string_view>() : lines_of(own)) {
    const std::vector<std::string> written = includes_in(line);
    const fs::path inner = written.empty() ? fs::path() : included_file(written.front(), header, sources);
    text += inner.empty() ? std::string(line) + '\n' : flattened(inner, sources, seen);
  }
  // The device functions that a header declares are often defined in the source with the same name.
  const fs::path twin = header_in(header.parent_path(), header.filename().replace_extension(".cu"));
  const bool defines_some = own.find("__device__") != std::string::npos && !twin.empty() &&
                            text_or_nothing(twin).find("__device__") != std::string::npos;
  return defines_some ? text + flattened(twin, sources, seen) : text;
}

}  // namespace

std::string with_own_headers(const Sources& sources) {
  constexpr std::size_t most_bytes = 1 << 18;
  const SourceFile& file = sources.files.front();
  HeaderCopies copies;
  if (!sources.definitions.empty()) copies.emplace(definitions_name, sources.defining_lines());
  std::set<fs::path> seen = {without_links(file.path)};
  std::size_t bytes = 0;
  for (const std::string& written : includes_in(without_header_copies(file.text))) {
    const fs::path header = included_file(written, file.path, sources);
    std::string copy = header.empty() ? "" : flattened(header, sources, seen);
    bytes += copy.size();
    if (!copy.empty() && bytes <= most_bytes) copies.emplace(written, std::move(copy));
  }
  return copies.empty() ? file.text : with_header_copies(file.text, copies);
}

fs::path folder_of(const SourceFile& source) { return without_links(source.path.parent_path()); }

std::vector<fs::path> files_beside(const Sources& sources, std::string_view mentions) {
  std::set<fs::path> folders;
  for (const SourceFile& source : sources.files) folders.insert(folder_of(source));
  std::vector<fs::path> files;
  for (const fs::path& folder : folders) {
    std::error_code unreadable;
    for (fs::directory_iterator entry(folder, unreadable), end; entry != end; entry.increment(unreadable)) {
      std::error_code unknown;
      if (entry->is_symlink(unknown) ? lies_in(entry->path(), folder)
                                     : entry->is_regular_file(unknown) && !is_hidden(entry->path().filename()))
        files.push_back(entry->path());
    }
  }
  if (files.size() > most_files_beside) keep_likeliest(files, sources, std::string(mentions));
  std::ranges::sort(files);
  return files;
}

std::vector<SourceFile> sources_beside(const Sources& sources) {
  std::set<fs::path> taken = own_headers(sources);
  for (const SourceFile& source : sources.files) taken.insert(without_links(source.path));
  std::vector<SourceFile> others;
  for (const fs::path& file : files_beside(sources)) {
    if (others.size() < most_sources_beside && is_source_name(file) && taken.insert(without_links(file)).second)
      others.push_back({file, text_or_nothing(file)});
  }
  return others;
}

fs::path included_file(std::string_view written, const fs::path& includer, const Sources& sources) {
  if (written.size() < 3) return {};
  const std::string_view name = written.substr(1, written.size() - 2);
  std::vector<fs::path> folders;
  if (written.front() == '"') {
    folders.push_back(includer.parent_path());
    for (const SourceFile& source : sources.files) folders.push_back(source.path.parent_path());
  }
  folders.insert(folders.end(), sources.include_folders.begin(), sources.include_folders.end());
  const auto allowed = [&](const fs::path& header) {
    return std::ranges::mismatch(sources.only_within, header).in1 == sources.only_within.end() ? header : fs::path();
  };
  for (const fs::path& folder : folders) {
    if (const fs::path header = header_in(folder, name); !header.empty()) return allowed(header);
  }
  const fs::path nearby = nearby_folder_with(name, sources);
  return nearby.empty() ? nearby : allowed(header_in(nearby, name));
}

fs::path nearby_folder_with(std::string_view header, const Sources& sources) {
  constexpr int most_levels = 4;
  if (sources.files.empty() || header.starts_with('.')) return {};
  fs::path level = folder_of(sources.files.front());
  for (int up = 0; up < most_levels && level != level.root_path(); ++up, level = level.parent_path()) {
    std::vector<fs::path> found;
    if (up <= 1 && !header_in(level, header).empty()) return level;
    for (const char* usual : {"include", "includes", "inc", "headers", "common", "Common", "common/inc",
                              "common/include", "lib", "utils"}) {
      if (!header_in(level, fs::path(usual) / header).empty()) found.push_back(level / usual);
    }
    if (!found.empty()) return found.size() == 1 ? found.front() : fs::path();
  }
  return {};
}

std::set<fs::path> own_headers(const Sources& sources) {
  std::set<fs::path> headers;
  for (std::vector<SourceFile> pending = sources.files; !pending.empty();) {
    const SourceFile includer = std::move(pending.back());
    pending.pop_back();
    for (const std::string& written : includes_in(includer.text)) {
      const fs::path header = included_file(written, includer.path, sources);
      if (!header.empty() && headers.size() < most_headers && headers.insert(header).second)
        pending.push_back({header, text_or_nothing(header)});
    }
  }
  return headers;
}

bool is_own_file(const fs::path& file, const Sources& sources) {
  if (!file.is_absolute()) return false;
  const auto is_beside = [&](const SourceFile& source) { return lies_in(file, folder_of(source)); };
  if (std::ranges::any_of(sources.files, is_beside) || own_headers(sources).contains(without_links(file))) return true;
  // The build may have added some of the sources beside it.
  Sources widened = sources;
  std::ranges::move(sources_beside(sources), std::back_inserter(widened.files));
  return own_headers(widened).contains(without_links(file));
}

}  // namespace gridscope
