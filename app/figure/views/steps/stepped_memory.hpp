#pragma once

#include "app/figure/parts/columns.hpp"

namespace gridscope {

/// Draws the arrays as they are after a step. An array of one axis has a row for each round of writes, with arrows from
/// the sources of each write. `pitch` is that of the threads above, so that the columns line up.
void draw_stepped_memory(ViewContext& context, const StepHistory& history, std::size_t step, const Box& names, Box box,
                         double pitch);

double stepped_memory_height(const Launch& launch, const StepHistory& history);

}  // namespace gridscope
