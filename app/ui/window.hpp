#pragma once

#include "app/ui/state/opening.hpp"

namespace gridscope::ui {

/// Returns when the user closes the window. Two environment variables serve the tests, and each names a file.
/// What the window shows is written to GRIDSCOPE_STATE_FILE after each frame. Frames are painted only while
/// GRIDSCOPE_PAINT_FILE exists, because painting is nearly all the cost of a frame without a GPU.
void run_window(const Opening& opening);

}  // namespace gridscope::ui
