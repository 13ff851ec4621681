#pragma once

#include <functional>

#include "app/base/dim3.hpp"

namespace gridscope {

/// Returns the most workers that `in_parallel` uses.
int worker_count();

/// Calls `work(worker, begin, end)` for consecutive pieces of [0, count), each at most `piece` long, on all cores.
/// A single piece runs on the caller's thread. An exception stops the work and is thrown again here.
void in_parallel(Count count, Count piece, const std::function<void(int, Count, Count)>& work);

}  // namespace gridscope
