#pragma once

// A page is a picture for course notes. It has no controls, tight margins, and no text under 7 points.

#include <string>

#include "app/analysis/text/launch_code.hpp"
#include "app/figure/layout.hpp"

namespace gridscope {

inline constexpr double smallest_points = 7;

struct Page {
  Figure figure;
  /// The size is in a figure's units.
  Point size;
  double points_per_unit = 1;
  /// The page is complete once the trace has the detail of these blocks, and the pinned trace that of the next.
  std::vector<Count> wanted_blocks;
  std::vector<Count> pinned_blocks;
  std::string caption;
  /// This text describes the page to a reader who cannot see it.
  std::string alt_text;
};

Page lay_out_page(const FigureData& figure_data, Listing listing, const Document& document, const Fonts& fonts,
                  const FigureData* pinned = nullptr);

}  // namespace gridscope
