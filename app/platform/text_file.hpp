#pragma once

#include <filesystem>
#include <string>

namespace gridscope {

/// Returns the file's bytes, whatever their encoding, without a byte order mark and with LF for CRLF. A file with a NUL
/// byte, or of more than 1 MiB, is an `Error`.
std::string read_text_file(const std::filesystem::path& path);

}  // namespace gridscope
