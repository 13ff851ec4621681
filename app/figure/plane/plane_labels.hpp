#pragma once

#include <string>
#include <vector>

#include "app/figure/plane/plane_panel.hpp"

namespace gridscope {

/// The z of each slice that is in view, or none if they are too small to outline and name.
std::vector<Count> slices_to_mark(const PlaneFrame& frame);

/// Writes in each cell, if that fits. Returns whether it does.
bool label_cells(ViewContext& context, const PlaneFrame& frame, const std::vector<Range>& columns,
                 const std::vector<Range>& rows);

/// Names blocks, rows, columns or slices in the margins, as many as fit.
void label_axes(ViewContext& context, const PlaneFrame& frame, const std::vector<Count>& slices);

/// What the view writes on a cell, and about the most characters that takes for a thread.
std::string label_of(const ViewContext& context, const Item& item);
std::size_t longest_thread_label(const ViewContext& context);

/// The recorded global index; empty if the thread has none, or its detail is not at hand.
std::string global_index_text(const FigureData& figure_data, Count thread);

}  // namespace gridscope
