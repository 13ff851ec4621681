// The mapping draws images as images, before and after the launch, with the blocks over the result.
#pragma once

#include "app/figure/layout.hpp"
#include "app/figure/parts/legend.hpp"

namespace gridscope {

/// The images are shown while the elements are labelled with their values, and the whole picture is built up.
bool shows_photos(const FigureData& figure_data, const View& view);
double photos_height(const FigureData& figure_data, double width);
void draw_photos(ViewContext& context, Box box);
Legend photos_legend(const Pen& pen, const FigureData& figure_data);

}  // namespace gridscope
