#pragma once

// An exported PNG or SVG carries its scene file, so that it can be opened again.

#include <filesystem>
#include <string>
#include <string_view>

#include "app/scene/document.hpp"

namespace gridscope {

inline constexpr std::string_view scene_keyword = "gridscope:scene";
inline constexpr std::string_view scene_namespace = "urn:gridscope";

/// Adds an iTXt chunk.
void add_png_text(std::string& png, std::string_view keyword, std::string_view text);

/// Opens a scene file, a PNG or an SVG that carries one, or a source file.
Document open_document(const std::filesystem::path& file);

/// Says whether the file is a picture or a table, and not a figure that carries a scene.
bool is_only_data(const std::filesystem::path& file);

}  // namespace gridscope
