#pragma once

// These functions store a capture as part of a scene file.

#include "app/scene/capture.hpp"
#include "app/scene/files/toml_section.hpp"

namespace gridscope {

/// Returns the number of bytes, a colon, and zlib's format in hexadecimal. No bytes give an empty text.
std::string packed_text(const Bytes& bytes);
std::string packed_text(const Ranges& ranges);

Capture read_capture(TomlSection section);

inline constexpr std::array<std::string_view, 3> whereabouts_names = {"device", "host", "freed"};

/// Reads what `packed_text` wrote. `left` is how many bytes may still be read.
Bytes unpacked(const TomlSection& section, std::string_view key, std::string_view text, Count& left);

}  // namespace gridscope
