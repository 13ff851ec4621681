#pragma once

#include "app/analysis/story.hpp"
#include "app/figure/pen.hpp"

namespace gridscope {

/// The story's title, its formulas with the thread's numbers in them, and its verdict.
void draw_inspector(Pen& pen, const Story& story, Box box);

}  // namespace gridscope
