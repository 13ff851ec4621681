#include "app/platform/desktop_menu.hpp"

#include "app/base/error.hpp"
#include "app/base/words.hpp"
#include "app/platform/files.hpp"

namespace gridscope {
namespace {

std::filesystem::path menu_entry() { return data_folder() / "applications/gridscope.desktop"; }

/// The Desktop Entry Specification escapes any value in this way.
std::string entry_value(std::string_view text) {
  std::string value;
  for (const char each : text)
    value += each == '\\' ? "\\\\" : each == '\n' ? "\\n" : each == '\r' ? "\\r" : std::string(1, each);
  return value;
}

/// A word of the `Exec` line is quoted first, and then escaped as any value.
std::string entry_word(std::string_view text) {
  std::string word = "\"";
  for (const char each : text) {
    if (std::string_view("\"`$\\").find(each) != std::string_view::npos) word += '\\';
    word += each == '%' ? "%%" : std::string(1, each);
  }
  return entry_value(word + '"');
}

}  // namespace

std::filesystem::path add_to_menu() {
  const std::string pattern = read_file(resource_path("desktop/gridscope.desktop"));
  std::string entry;
  for (const std::string_view line : lines_of(pattern)) {
    entry += line.starts_with("Exec=")   ? fmt::format("Exec={} %f", entry_word(own_program().string()))
             : line.starts_with("Icon=") ? "Icon=" + entry_value(resource_path("desktop/gridscope.svg").string())
                                         : std::string(line);
    entry += '\n';
  }
  const std::filesystem::path file = menu_entry();
  std::error_code failure;
  if (std::filesystem::create_directories(file.parent_path(), failure); failure)
    throw Error("Cannot make the folder {}: {}.", file.parent_path().string(), failure.message());
  write_file(file, entry);
  return file;
}

bool remove_from_menu() { return std::filesystem::remove(menu_entry()); }

}  // namespace gridscope
