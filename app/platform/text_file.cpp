#include "app/platform/text_file.hpp"

#include <utf8.h>

#include <algorithm>
#include <cerrno>
#include <fstream>
#include <string_view>
#include <system_error>

#include "app/base/error.hpp"

namespace gridscope {

std::string read_text_file(const std::filesystem::path& path) {
  constexpr std::size_t most_bytes = 1 << 20;
  // Read up to the limit, as a pipe or a device has no size to ask for.
  std::string bytes(most_bytes + 1, '\0');
  std::ifstream file(path, std::ios::binary);
  file.read(bytes.data(), std::ssize(bytes));
  if (!file.is_open() || file.bad()) {
    throw Error("Cannot read {}: {}.", path.string(), std::generic_category().message(errno));
  }
  bytes.resize(file.gcount());
  if (bytes.size() > most_bytes) throw Error("Cannot read {}: it is larger than 1 MiB.", path.string());

  if (const std::size_t bad = bytes.find('\0'); bad != std::string::npos) {
    throw Error("Cannot read {}: line {} has a NUL byte, so the file is UTF-16 or is not text. Save it as UTF-8.",
                path.string(), 1 + std::ranges::count(std::string_view(bytes).substr(0, bad), '\n'));
  }
  std::string text;
  for (std::size_t i = utf8::starts_with_bom(bytes) ? 3 : 0; i < bytes.size(); ++i) {
    if (bytes[i] != '\r' || bytes[i + 1] != '\n') text += bytes[i];
  }
  return text;
}

}  // namespace gridscope
