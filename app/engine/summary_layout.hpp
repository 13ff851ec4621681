#pragma once

// How both engines size a summary before a run and tidy it afterwards.

#include "app/trace/trace.hpp"

namespace gridscope {

/// While a kernel runs, a mark stands for 2^grain_shift bytes: as few as its narrowest store writes, so that two
/// threads that write different members of one element are not taken to collide.
int grain_shift(const Code& code, const Array& array);

/// All zeros, with a mark for each grain.
Summary empty_summary(const Program& program, const Launch& launch);

/// Turns the marks of grains into marks of elements.
void fold_grains(const Code& code, const Launch& launch, Summary& summary);

}  // namespace gridscope
