#pragma once

#include <filesystem>
#include <string>

namespace gridscope {

/// A UTF-8 file of at most 1 MiB, without its byte order mark and with LF for CRLF. Any other file is an `Error`.
std::string read_text_file(const std::filesystem::path& path);

}  // namespace gridscope
