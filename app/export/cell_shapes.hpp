#pragma once

#include "app/export/surface.hpp"

namespace gridscope {

/// Draws a lattice as shapes, with the colours and marks of shaders/cells.frag. Runs of like cells are merged.
void draw_cells(const Cells& cells, const Theme& theme, std::size_t most_runs, Surface& surface);

}  // namespace gridscope
