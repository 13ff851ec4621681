#pragma once

// docs/scenes.md describes the format of scene files.

#include <filesystem>
#include <optional>
#include <string>
#include <string_view>

#include "app/scene/document.hpp"

namespace gridscope {

inline constexpr int scene_format = 5;

/// No larger scene is written or read.
inline constexpr std::size_t largest_scene_file = std::size_t{128} << 20;

/// If a captured launch has more data than this, a file keeps only the arrays' sizes.
inline constexpr Count most_saved_bytes = Count{8} << 20;

/// `file` names the text in errors. What the text leaves out comes from `base`, or else from the lesson that it names
/// or that suits its sizes. A fill may name a file in `folder`, if one is given.
Document read_scene(std::string_view text, std::string_view file, const std::optional<Scene>& base = std::nullopt,
                    const std::optional<std::filesystem::path>& folder = std::nullopt);
/// Reads a scene file, with the data files beside it that it names.
Document read_scene_file(const std::filesystem::path& file, const std::optional<Scene>& base = std::nullopt);

/// The text has the kernel's source, so that it stands alone.
std::string scene_text(const Document& document, Count most_bytes = most_saved_bytes);
/// Returns a sentence if saving would leave out the scene's data, and otherwise an empty text.
std::string left_unsaved(const Scene& scene);

}  // namespace gridscope
