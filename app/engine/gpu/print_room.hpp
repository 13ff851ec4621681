#pragma once

#include <limits>

#include "app/engine/gpu/device.hpp"
#include "app/trace/trace.hpp"

namespace gridscope::gpu {

/// This is what a launch's calls of printf need. The members are those of `record::Printing`.
struct PrintNeeds {
  Count room = Count{1} << 16;
  std::uint64_t limit = std::numeric_limits<std::uint64_t>::max();
  bool operator==(const PrintNeeds&) const = default;
};

/// A print room is device memory for what one run prints.
class PrintRoom {
 public:
  PrintRoom(Device& device, Count threads, const PrintNeeds& given);

  /// `printing` is for the recorder. `needs_shown` takes it back as it is after the run.
  record::Printing printing() const;
  PrintNeeds needs_shown(const record::Printing& printing) const;
  std::vector<PrintedLine> lines() const;

  static constexpr Count bytes_per_thread = sizeof(std::uint32_t);

 private:
  std::uint64_t order_after_max_printed() const;

  Device& device_;
  Count threads_;
  PrintNeeds given_;
  Buffer messages_;
  Buffer calls_by_thread_;
};

}  // namespace gridscope::gpu
