#pragma once

#include "app/compile/ptx/data_flow.hpp"

namespace gridscope {

/// Returns whether a thread that goes back from `last` to `first` once is certain to do so for ever. That is so if
/// nothing in the loop changes the decisions that lead out of it.
bool is_endless(const Code& code, const Writers& writers, std::size_t first, std::size_t last);

}  // namespace gridscope
