// These functions turn a launch's threads into cells.
#pragma once

#include "app/figure/plane/plane.hpp"
#include "app/trace/trace.hpp"

namespace gridscope {

/// Returns whether the data, the grid and the block all have one axis. Such a launch is wrapped like text.
bool is_linear(const Launch& launch);

/// Returns how many slices to put in a row, so that they come out largest in the picture of data with this many axes.
Count slices_across(const Dim3& size, Count layers_per_block, int data_rank);

Tiling thread_tiling(const Launch& launch);

/// By warp, all threads have one hue, and those of divergent warps are marked.
enum class Colouring : std::uint8_t { by_block, by_warp };
Plane thread_plane(const Trace& trace, Colouring colouring, const std::stop_token& stop);

/// `divergence` is the mark of the thread's warp in `Summary::divergent`.
CellCode code_in_warp(record::ThreadFlags flags, record::Mark divergence);
int hue_of_block(const Launch& launch, Count block);
/// This overload is for callers that already know the block's blockIdx.
constexpr int hue_of_block(const Launch& launch, Count block, const Dim3& at) {
  return static_cast<int>((launch.data.rank == 1 ? block : at.x + 2 * at.y + at.z) % hue_count);
}
CellCode code_of_thread(record::ThreadFlags flags, int hue);

}  // namespace gridscope
