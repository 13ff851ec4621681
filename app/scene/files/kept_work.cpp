#include "app/scene/files/kept_work.hpp"

#include "app/base/error.hpp"
#include "app/base/words.hpp"
#include "app/platform/files.hpp"
#include "app/scene/files/scene_file.hpp"

namespace gridscope {
namespace {

constexpr const char* work_file = "last.toml";
constexpr const char* others_file = "other-window.toml";
constexpr const char* recent_file = "recent.txt";
constexpr const char* folder_file = "folder.txt";
constexpr std::size_t most_recent = 6;

/// Empty if there is none.
std::string kept_text(const char* name) {
  try {
    return read_file(state_folder() / name);
  } catch (const Error&) {
    return "";
  }
}

void keep_text(const char* name, std::string_view contents) {
  // If this fails, so does the write, which says why.
  std::error_code ignored;
  std::filesystem::create_directories(state_folder(), ignored);
  write_file(state_folder() / name, contents);
}

}  // namespace

std::optional<Document> last_work() {
  try {
    return read_scene(kept_text(work_file), work_file);
  } catch (const Error&) {
    return std::nullopt;
  }
}

WorkKeeper::WorkKeeper() : known_(kept_text(work_file)) {}

std::optional<std::filesystem::path> WorkKeeper::keep(const Document& document) {
  // This is written at every change, and a program can be run again.
  constexpr Count most_bytes = Count{1} << 18;
  std::optional<std::filesystem::path> displaced;
  if (const std::string there = kept_text(work_file); !there.empty() && there != known_) {
    keep_text(others_file, there);
    add_recent_file(displaced.emplace(state_folder() / others_file));
  }
  std::string text = scene_text(document, most_bytes);
  keep_text(work_file, text);
  known_ = std::move(text);
  return displaced;
}

std::vector<std::filesystem::path> recent_files() {
  const std::string text = kept_text(recent_file);
  const std::vector<std::string_view> lines = lines_of(text);
  return {lines.begin(), lines.end()};
}

std::optional<std::filesystem::path> last_folder() {
  const std::string folder = kept_text(folder_file);
  return folder.empty() ? std::nullopt : std::optional<std::filesystem::path>(folder);
}

void keep_folder(const std::filesystem::path& folder) {
  keep_text(folder_file, std::filesystem::absolute(folder).string());
}

void add_recent_file(const std::filesystem::path& file) {
  const std::filesystem::path newest = std::filesystem::absolute(file).lexically_normal();
  std::vector<std::filesystem::path> files = recent_files();
  std::erase(files, newest);
  files.insert(files.begin(), newest);
  files.resize(std::min(files.size(), most_recent));
  std::string text;
  for (const std::filesystem::path& each : files) text += each.string() + '\n';
  keep_text(recent_file, text);
}

}  // namespace gridscope
