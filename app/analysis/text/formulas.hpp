#pragma once

#include <vector>

#include "app/analysis/text/explanation.hpp"

namespace gridscope {

/// Returns the initialisers of the thread's variables that come from threadIdx or blockIdx, with its numbers put in.
std::vector<Formula> formulas_of(const Trace& trace, const ThreadDetail& thread);

/// blockIdx and threadIdx each have a colour, wherever they appear.
Tone tone_of_name(std::string_view name);

}  // namespace gridscope
