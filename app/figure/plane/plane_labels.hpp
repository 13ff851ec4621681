#pragma once

#include <string>
#include <vector>

#include "app/figure/plane/plane_panel.hpp"

namespace gridscope {

/// Returns the z of each slice that is in view, or none if they are too small to outline and name.
std::vector<Count> slices_to_mark(const PlaneFrame& frame);

CellLabels label_cells(ViewContext& context, const PlaneFrame& frame, const std::vector<Range>& columns,
                       const std::vector<Range>& rows);

/// Names blocks, rows, columns or slices in the margins, as many as fit.
void label_axes(ViewContext& context, const PlaneFrame& frame, const std::vector<Count>& slices);

/// Returns what the view writes on the item's cell.
std::string label_of(const ViewContext& context, const Item& item);
std::size_t longest_thread_label(const ViewContext& context);

/// Returns the thread's recorded global index, or "" if it has no index or no detail.
std::string global_index_text(const FigureData& figure_data, Count thread);

}  // namespace gridscope
