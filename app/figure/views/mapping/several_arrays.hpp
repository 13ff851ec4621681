#pragma once

#include "app/figure/plane/plane_panel.hpp"

namespace gridscope {

enum class Tiles : std::uint8_t { arrays, threads_and_arrays };

/// Draws each array in its own shape, as large as they all fit.
void draw_several_arrays(ViewContext& context, const Box& box, Tiles which);

/// These two draw the heading of a plane. `labels` is what `draw_plane` returned.
void draw_threads_heading(ViewContext& context, const Box& box, const PlaneFit& fit, CellLabels labels);
void draw_array_heading(ViewContext& context, const Box& box, const ShownArray& shown, CellLabels labels);

/// Says what the labels on threads are: "threadIdx", "blockIdx" or the index variable's name.
std::string labels_remark(const ViewContext& context);

}  // namespace gridscope
