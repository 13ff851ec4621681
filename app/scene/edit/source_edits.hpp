// These functions change a scene's source.
#pragma once

#include <string>
#include <string_view>

#include "app/scene/scene.hpp"

namespace gridscope {

inline constexpr std::string_view own_kernel_title = "Your kernel";

/// `source` is what runs from now on, with its boundary check on. The launch and the choices stay.
void replace_source(Scene& scene, std::string source);

/// Does the same for an edit of the user's. What gridscope had guessed for the old source is left open again.
void set_source(Scene& scene, std::string source);

/// Starts a scene for a different kernel, with its sizes left open.
Scene scene_of_new_source(const Scene& before, std::string source);

}  // namespace gridscope
