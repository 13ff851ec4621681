#pragma once

#include <string>
#include <vector>

#include "app/draw/pen.hpp"

namespace gridscope {

struct SweepPlot {
  /// The sweep changes the size of this name over this range.
  std::string name;
  Interval range;
  /// In each point, x is a value of the size and y is the share of threads that its launch filtered.
  std::vector<Point> points;
};

void draw_sweep_plot(Pen& pen, const SweepPlot& plot, Box box);

}  // namespace gridscope
