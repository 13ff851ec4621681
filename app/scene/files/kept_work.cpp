#include "app/scene/files/kept_work.hpp"

#include "app/base/error.hpp"
#include "app/base/words.hpp"
#include "app/platform/files.hpp"
#include "app/scene/files/scene_file.hpp"

namespace gridscope {
namespace {

/// This file holds the name of the file that has the last work.
constexpr const char* last_name_file = "last.txt";
/// Older releases kept the last work here.
constexpr const char* old_work_file = "last.toml";
constexpr const char* recent_file = "recent.txt";
constexpr const char* folder_file = "folder.txt";
constexpr const char* presence_lock = "windows.lock";
constexpr const char* writing_lock = "writing.lock";
constexpr std::size_t most_recent = 6;

/// Returns no text if the file cannot be read.
std::string kept_text(std::string_view name) {
  try {
    return read_file(state_folder() / name);
  } catch (const Error&) {
    return "";
  }
}

std::filesystem::path path_to_write(std::string_view name) {
  // If the folder cannot be made, the write fails too, and it says why.
  std::error_code ignored;
  std::filesystem::create_directories(state_folder(), ignored);
  return state_folder() / name;
}

/// The caller must hold the writing lock.
void put_first_among_recent(const std::filesystem::path& file) {
  const std::filesystem::path newest = std::filesystem::absolute(file).lexically_normal();
  std::vector<std::filesystem::path> files = recent_files();
  std::erase(files, newest);
  files.insert(files.begin(), newest);
  files.resize(std::min(files.size(), most_recent));
  std::string text;
  for (const std::filesystem::path& each : files) text += each.string() + '\n';
  write_file(path_to_write(recent_file), text);
}

}  // namespace

std::optional<Document> last_work() {
  const std::string name = kept_text(last_name_file);
  try {
    return read_scene(kept_text(name.empty() ? old_work_file : name), name);
  } catch (const Error&) {
    return std::nullopt;
  }
}

WorkKeeper::WorkKeeper() {
  try {
    const FileLock& presence = presence_.emplace(path_to_write(presence_lock));
    if (presence.try_lock()) file_name_ = kept_text(last_name_file);
    presence.lock_shared();
  } catch (const Error&) {
    // `keep` tries again, and reports the failure.
    presence_.reset();
  }
}

std::optional<std::filesystem::path> WorkKeeper::keep(const Document& document) {
  // The limit is low because this file is written at every change, and a program can be run again for its data.
  constexpr Count most_bytes = Count{1} << 18;
  if (!presence_) presence_.emplace(path_to_write(presence_lock)).lock_shared();
  const FileLock writing(path_to_write(writing_lock));
  writing.lock();
  std::string name = file_name_;
  for (int number = 1; name.empty(); ++number) {
    name = fmt::format("window-{}.toml", number);
    if (std::filesystem::exists(state_folder() / name)) name.clear();
  }
  write_file(path_to_write(name), scene_text(document, most_bytes));
  file_name_ = name;

  const std::string last = kept_text(last_name_file);
  if (last == name) return std::nullopt;
  write_file(path_to_write(last_name_file), name);
  if (last.empty()) return std::nullopt;
  put_first_among_recent(state_folder() / last);
  return state_folder() / last;
}

std::optional<std::filesystem::path> last_folder() {
  const std::string folder = kept_text(folder_file);
  return folder.empty() ? std::nullopt : std::optional<std::filesystem::path>(folder);
}

void keep_folder(const std::filesystem::path& folder) {
  write_file(path_to_write(folder_file), std::filesystem::absolute(folder).string());
}

std::vector<std::filesystem::path> recent_files() {
  const std::string text = kept_text(recent_file);
  const std::vector<std::string_view> lines = lines_of(text);
  return {lines.begin(), lines.end()};
}

void add_recent_file(const std::filesystem::path& file) {
  const FileLock writing(path_to_write(writing_lock));
  writing.lock();
  put_first_among_recent(file);
}

}  // namespace gridscope
