#pragma once

// These functions guess a kernel's arguments from what it does with them.

#include "app/launch/plan.hpp"

namespace gridscope {

/// Adds guesses for the scalars that their names do not settle, and for the contents that must have a structure. Where
/// the data has two axes, a further size such as the K of a product gets the width.
void guess_by_use(const Plan& plan, Guesses& guesses);

/// Returns the integer parameters that limit a loop and are none of the data's sizes.
std::vector<std::size_t> further_sizes(const Program& program, const Launch& launch);

/// Says whether the kernel counts how often values occur, so that its input must have some twice.
bool is_histogram(const Program& program);

/// Says whether a loop's condition has the parameter, or a variable that is made of it.
bool limits_loop(const Program& program, const Parameter& parameter);

/// Says whether the parameter is added to a thread's place in the grid, as an offset is.
bool moves_index(const Program& program, const Parameter& parameter);

/// Says whether the kernel's body names the parameter.
bool is_used(const Program& program, const Parameter& parameter);

}  // namespace gridscope
