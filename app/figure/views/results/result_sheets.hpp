#pragma once

#include "app/figure/layout.hpp"
#include "app/figure/parts/legend.hpp"

namespace gridscope {

/// Draws the inputs with what was read of them, and each result beside the expected one. Returns how far down they
/// reach.
double draw_result_sheets(ViewContext& context, const Box& box);
double result_sheets_height(const FigureData& figure_data, double width);
Legend result_sheets_legend(const Pen& pen, const FigureData& figure_data, const View& view);

}  // namespace gridscope
