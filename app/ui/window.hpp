#pragma once

#include "app/scene/scene.hpp"

namespace gridscope::ui {

/// Returns when the user closes the window. If the environment variable GRIDSCOPE_STATE_FILE names a file, what the
/// window shows is written there after each frame.
void run_window(const Scene& scene, EngineChoice engine);

}  // namespace gridscope::ui
