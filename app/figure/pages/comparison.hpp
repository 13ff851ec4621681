#pragma once

#include "app/figure/layout.hpp"

namespace gridscope {

/// The title says how the outcome differs, and the detail how the launch does.
Headline compare(const FigureData& pinned, const FigureData& current, ViewKind kind = ViewKind::mapping);

/// How each of the two is looked at, so that they show the same thing.
struct PairedViews {
  View current;
  View pinned;
};
PairedViews paired_views(const FigureData& current, const FigureData* pinned, const View& view);

/// The pinned launch above the sheet's own, so that their columns line up, each under its own headline.
void draw_comparison(ViewContext& context, const FigureData& pinned, Box box);

}  // namespace gridscope
