#pragma once

#include "app/export/surface.hpp"

namespace gridscope {

/// Draws a lattice as shapes. Neighbouring cells that look alike become one shape.
void draw_cells(const Cells& cells, const Theme& theme, std::size_t most_runs, Surface& surface);

}  // namespace gridscope
