#pragma once

#include <string>

#include "app/engine/gpu/device.hpp"
#include "app/engine/memory_budget.hpp"
#include "app/trace/packed_marks.hpp"

namespace gridscope::gpu {

/// Runs the kernels of kernels/device/packer.cu.
class Packer {
 public:
  explicit Packer(Device& device);

  void fill(DeviceAddress data, const Array& array) const;
  /// `divergent` is the flag of the slice's first warp.
  void find_divergence(DeviceAddress recording, Count warps, DeviceAddress divergent) const;
  /// Fetches only one of each set of pages that are alike. `budget` is the host's.
  PackedMarks fetch(const record::PackerInput& input, Count places, MemoryBudget& budget,
                    const std::stop_token& stop) const;

 private:
  std::vector<record::PageSeries> series_of(const record::PackerInput& input, Count pages) const;
  void launch(const char* kernel, Count threads, std::span<const std::byte> arguments) const;

  Device& device_;
  std::string ptx_;
};

}  // namespace gridscope::gpu
