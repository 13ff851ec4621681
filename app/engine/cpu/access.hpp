#pragma once

#include <span>

#include "app/engine/cpu/decode.hpp"
#include "app/engine/cpu/footprint.hpp"
#include "app/engine/cpu/warp_recorder.hpp"

namespace gridscope::cpu {

struct WarpAccess {
  const Step& step;
  LaneMask active;
  std::span<Lanes> registers;
  const WorkerMemory& memory;
  WarpRecorder& recorder;
  const Vectors& vectors;
  /// This is null if the lanes must be taken one by one.
  Footprint* footprint;
};

/// Returns the function that records a load, store or atomic for each active lane, and performs those that stay inside
/// their array. A blocked read gives 0.
Perform perform_for(NumberType type, record::Access kind);

/// Calls `visit(region, request)` for each region that the active lanes are about to go to.
void for_each_request(const Step& step, LaneMask active, const Lanes& addresses, const auto& visit) {
  while (active != 0) {
    const auto address = [&](int lane) { return addresses[lane] + step.request_offset; };
    const record::Region region = record::region_of(address(std::countr_zero(active)));
    Request request{.bytes = step.request_bytes};
    for_each_lane(active, [&](int lane) {
      request.offsets[lane] = record::offset_of(address(lane));
      request.lanes |= record::region_of(address(lane)) == region ? lane_bit(lane) : 0;
    });
    active &= ~request.lanes;
    visit(region, request);
  }
}

}  // namespace gridscope::cpu
