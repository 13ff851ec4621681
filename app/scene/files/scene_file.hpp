#pragma once

// Scene files, as docs/scenes.md describes them.

#include <optional>
#include <string>
#include <string_view>

#include "app/scene/document.hpp"

namespace gridscope {

inline constexpr int scene_format = 4;

/// Of a captured launch's data. Past it a file has the arrays' sizes and not their contents.
inline constexpr Count most_saved_bytes = Count{8} << 20;

/// `file` names the text in errors. What the text leaves out comes from `base`, or else from the lesson that it names
/// or that suits its sizes.
Document read_scene(std::string_view text, std::string_view file, const std::optional<Scene>& base = std::nullopt);

/// With the kernel's source, so that it stands alone.
std::string scene_text(const Document& document, Count most_bytes = most_saved_bytes);
/// A sentence if that leaves out the scene's data; else empty.
std::string left_unsaved(const Scene& scene);

}  // namespace gridscope
