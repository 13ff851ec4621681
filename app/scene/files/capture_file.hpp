#pragma once

// A capture as part of a scene file.

#include "app/scene/capture.hpp"
#include "app/scene/files/toml_section.hpp"

namespace gridscope {

/// zlib's format in hexadecimal, after the number of bytes and a colon. Empty for no bytes.
std::string packed_text(const Bytes& bytes);

Capture read_capture(TomlSection section);

inline constexpr std::array<std::string_view, 3> whereabouts_names = {"device", "host", "freed"};

}  // namespace gridscope
