#pragma once

#include "app/analysis/story.hpp"
#include "app/figure/pen.hpp"

namespace gridscope {

/// The story's title, its formulas with the thread's numbers in them, and its verdict.
void draw_inspector(Pen& pen, const Story& story, Box box);

/// The same from the top of `box`, in as many lines as it takes. Returns their height.
double draw_story(Pen& pen, const Story& story, const Box& box);

}  // namespace gridscope
