#pragma once

#include "app/engine/gpu/array_store.hpp"

namespace gridscope::gpu {

inline constexpr Count most_stamped_blocks = Count{1} << 22;

/// Runs the optimised kernel as a program would: in one launch, on real addresses, with no recorder. Nothing guards the
/// kernel, so it is only for a launch whose record shows that it stays in its arrays and ends.
class PlainRun {
 public:
  PlainRun(Device& device, ArrayStore& store, const Program& program, const Optimised& kernel, const Launch& launch)
      : device_(device), store_(store), program_(program), kernel_(kernel), launch_(launch) {}

  /// Returns the median time of a few launches after a first one. Each starts from the arrays' initial contents.
  double seconds(const std::stop_token& stop) const;
  /// Returns a stamp for each block. The kernel gets a few more instructions at its start and end for that.
  std::vector<BlockStamp> stamps() const;

 private:
  /// `stamps` is an argument after the kernel's own.
  double launch(const std::string& ptx, std::optional<DeviceAddress> stamps) const;

  Device& device_;
  ArrayStore& store_;
  const Program& program_;
  const Optimised& kernel_;
  const Launch& launch_;
};

/// Returns the kernel's PTX with one more parameter: the address of a `BlockStamp` for each block, which it fills in.
std::string stamped(const Optimised& kernel);

}  // namespace gridscope::gpu
