// Changes to a scene's source.
#pragma once

#include <string>
#include <string_view>

#include "app/scene/scene.hpp"

namespace gridscope {

inline constexpr std::string_view own_kernel_title = "Your kernel";

/// `source` is what runs from now on. The launch and the choices stay, and so does the check's switch if the check
/// does.
void set_source(Scene& scene, std::string source);

/// Another kernel altogether, with its sizes left open.
Scene scene_of_new_source(const Scene& before, std::string source);

// Lines count from 1.

std::string with_line_replaced(std::string_view source, int line, std::string_view text);
/// `statement` goes on a line of its own ahead of `line`, indented as `like` is.
std::string with_line_inserted(std::string_view source, int line, std::string_view statement, int like);

}  // namespace gridscope
