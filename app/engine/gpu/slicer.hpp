#pragma once

#include <chrono>
#include <optional>

#include "app/engine/engine.hpp"
#include "app/trace/detail.hpp"

namespace gridscope::gpu {

/// A slice is consecutive blocks that are launched together. Either all have detail, or none.
struct Slice {
  Range blocks;
  /// This is the place of the first thread in the detail.
  std::optional<Count> detail;
};

/// Cuts a launch into slices that each take some tens of milliseconds. A display's watchdog then has no cause to end
/// one, and progress can be shown. No slice is smaller than what the device runs at once, as that would not be quicker.
class Slicer {
 public:
  struct Sizes {
    Count least_blocks;
    Count most_blocks;
  };

  Slicer(const Launch& launch, const Detail& detail, const RunRequest& request, Sizes sizes);

  std::optional<Slice> next();
  /// Tells the slicer how long the last slice took.
  void took(std::chrono::duration<double> time);

 private:
  const Detail& detail_;
  Count end_;
  bool whole_;
  Sizes sizes_;
  Count size_;
  Range last_{0, 0};
  /// This many of the detail's blocks have run.
  Count detailed_ = 0;
};

}  // namespace gridscope::gpu
