// The memory view: one request of one warp, over a ranking of all the kernel's accesses.
#pragma once

#include "app/figure/layout.hpp"

namespace gridscope {

/// What the request alone would like.
inline constexpr double request_height = 250;

/// The request that a view shows.
struct ShownRequest {
  const AccessRow* row = nullptr;
  Count warp = 0;
  /// Null if the warp makes none with that access.
  const Request* request = nullptr;
  /// From 0; how many can be shown; how many the warp makes.
  Count turn = 0;
  Count kept = 0;
  Count made = 0;
};
/// The picture must be drawable. `row` is null for a kernel with no access.
ShownRequest shown_request(const FigureData& figure_data, const View& view);

/// Sets each view's access so that two launches show the same one: the one chosen, or else the worst of either.
void match_accesses(const FigureData& current, View& current_view, const FigureData& pinned, View& pinned_view);

}  // namespace gridscope
