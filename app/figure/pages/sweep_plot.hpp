#pragma once

#include <string>
#include <vector>

#include "app/draw/pen.hpp"

namespace gridscope {

struct SweepPlot {
  /// What is swept, and its first and last value.
  std::string name;
  Interval range;
  /// A value, and the share of threads that its launch filtered.
  std::vector<Point> points;
};

void draw_sweep_plot(Pen& pen, const SweepPlot& plot, Box box);

}  // namespace gridscope
