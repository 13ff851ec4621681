#pragma once

#include <chrono>
#include <optional>

#include "app/trace/detail.hpp"

namespace gridscope::gpu {

/// Consecutive blocks that are launched together. Either all have detail, or none.
struct Slice {
  Range blocks;
  /// The place of the first thread in the detail.
  std::optional<Count> detail;
};

/// Cuts a launch into slices that each take some tens of milliseconds, so that a display's watchdog has no cause to
/// end one, and progress can be shown. None is cut smaller than the device runs at once, which would not be quicker.
class Slicer {
 public:
  struct Sizes {
    Count least_blocks;
    Count most_blocks;
  };

  /// Unless `whole`, only the detail's blocks run.
  Slicer(const Launch& launch, const Detail& detail, bool whole, Sizes sizes);

  std::optional<Slice> next();
  /// How long the last slice took.
  void took(std::chrono::duration<double> time);

 private:
  const Detail& detail_;
  Count end_;
  bool whole_;
  Sizes sizes_;
  Count size_;
  Range last_{0, 0};
  /// How many of the detail's blocks have run.
  Count detailed_ = 0;
};

}  // namespace gridscope::gpu
