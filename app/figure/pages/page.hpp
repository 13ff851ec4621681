#pragma once

// A picture composed for course notes: no controls, tight margins, and no text under 7 points.

#include <string>

#include "app/analysis/text/launch_code.hpp"
#include "app/figure/layout.hpp"

namespace gridscope {

inline constexpr double smallest_points = 7;

struct Page {
  Figure figure;
  /// In units, from the origin.
  Point size;
  double points_per_unit = 1;
  /// As in `Layout`. The page is complete once the trace has their detail.
  std::vector<Count> wanted_blocks;
  std::vector<Count> pinned_blocks;
  std::string caption;
  /// For a reader who cannot see it.
  std::string alt_text;
};

Page lay_out_page(const FigureData& figure_data, Listing listing, const Document& document, const Fonts& fonts,
                  const FigureData* pinned = nullptr);

}  // namespace gridscope
