#pragma once

#include <span>

#include "app/engine/cpu/decode.hpp"
#include "app/engine/cpu/memory.hpp"
#include "app/engine/cpu/observer.hpp"
#include "app/engine/cpu/warp_recorder.hpp"

namespace gridscope::cpu {

struct WarpAccess {
  const Step& step;
  record::Access kind;
  LaneMask active;
  std::span<Lanes> registers;
  const WorkerMemory& memory;
  WarpRecorder& recorder;
  Count block_size;
  /// May be null.
  Observer* observer;
};

/// Records a load, store or atomic for each active lane, and performs those that stay inside their array. A blocked
/// read gives 0.
void perform(const WarpAccess& access);

}  // namespace gridscope::cpu
