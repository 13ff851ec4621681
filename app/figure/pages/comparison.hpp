#pragma once

#include "app/figure/layout.hpp"

namespace gridscope {

/// The title says how the results differ, and the detail says how the launches differ.
Headline compare(const FigureData& pinned, const FigureData& current, ViewKind kind = ViewKind::mapping);

/// With these views, the two launches show the same thing.
struct PairedViews {
  View current;
  View pinned;
};
PairedViews paired_views(const FigureData& current, const FigureData* pinned, const View& view);

/// Draws the pinned launch above the context's own, so that their columns line up. Each has its own headline.
void draw_comparison(ViewContext& context, const FigureData& pinned, Box box);

bool stands_side_by_side(const View& view, double width);

}  // namespace gridscope
