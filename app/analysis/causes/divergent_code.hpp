#pragma once

// These functions find the code that only some threads of a block run, where no barrier may stand.

#include "app/program/program.hpp"

namespace gridscope {

/// Returns the condition of the outermost branch or loop around the node that not all threads of a block take alike, or
/// null. It follows this many calls outwards.
const Node* divergent_condition_around(const Node& node, const Program& program, int calls_left = 2);

/// Returns that condition if it is the same for the statements on both lines.
const Node* divergent_condition_around(int low, int high, const Program& program);

}  // namespace gridscope
