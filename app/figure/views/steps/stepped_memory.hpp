#pragma once

#include "app/figure/parts/columns.hpp"

namespace gridscope {

/// The arrays of a walk as they are after one of its steps. Those of one axis have a row for each round of writes, with
/// arrows from what each write was made of. `pitch` is that of the threads above, to line up with.
void draw_stepped_memory(ViewContext& context, const StepHistory& history, std::size_t step, const Box& names, Box box,
                         double pitch);

double stepped_memory_height(const Launch& launch, const StepHistory& history);

/// Short enough for a cell.
std::string brief_value(std::uint64_t bits, NumberType type);

}  // namespace gridscope
