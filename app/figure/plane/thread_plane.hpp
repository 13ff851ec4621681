// A launch's threads as cells.
#pragma once

#include "app/figure/plane/plane.hpp"
#include "app/trace/trace.hpp"

namespace gridscope {

/// Whether the launch is a row of blocks of a row of threads, which is wrapped like text.
bool is_linear(const Launch& launch);

/// How many slices to put in a row, so that they come out largest in the picture of data with this many axes.
Count slices_across(const Dim3& size, Count layers_per_block, int data_rank);

Tiling thread_tiling(const Launch& launch);
Plane thread_plane(const Trace& trace, const std::stop_token& stop);

/// The same threads in one hue, with those of divergent warps marked.
Plane warp_plane(const Trace& trace, const std::stop_token& stop);
CellCode code_in_warp(record::ThreadFlags flags, bool divergent);
int hue_of_block(const Launch& launch, Count block);
/// The same, where its blockIdx is at hand.
constexpr int hue_of_block(const Launch& launch, Count block, const Dim3& at) {
  return static_cast<int>((launch.data.rank == 1 ? block : at.x + 2 * at.y + at.z) % hue_count);
}
CellCode code_of_thread(record::ThreadFlags flags, int hue);

}  // namespace gridscope
