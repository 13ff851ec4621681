#pragma once

#include <span>

#include "app/engine/cpu/decode.hpp"
#include "app/engine/cpu/memory.hpp"
#include "app/engine/cpu/observer.hpp"
#include "app/engine/cpu/warp_recorder.hpp"

namespace gridscope::cpu {

struct WarpAccess {
  const Step& step;
  LaneMask active;
  std::span<Lanes> registers;
  const WorkerMemory& memory;
  WarpRecorder& recorder;
  const Vectors& vectors;
  /// May be null.
  Observer* observer;
};

/// Gives what records a load, store or atomic for each active lane, and performs those that stay inside their array. A
/// blocked read gives 0.
Perform perform_for(NumberType type, record::Access kind);

}  // namespace gridscope::cpu
