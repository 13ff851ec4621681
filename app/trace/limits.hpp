#pragma once

#include <optional>
#include <string>

#include "app/base/dim3.hpp"
#include "app/base/error.hpp"
#include "app/trace/launch.hpp"

namespace gridscope {

// CUDA's limits, the same on every GPU that CUDA 13 supports.
inline constexpr Count max_block_size = 1024;
inline constexpr Dim3 max_block = {1024, 1024, 64};
inline constexpr Dim3 max_grid = {2'147'483'647, 65'535, 65'535};
inline constexpr Count max_shared_bytes = 49'152;

// gridscope's own.
inline constexpr Count max_threads = Count{1} << 26;
inline constexpr Count max_elements = Count{1} << 26;
inline constexpr Count max_array_bytes = Count{1} << 30;
static_assert(max_threads - 1 <= record::highest_owner);

/// Why CUDA would refuse a launch.
struct Refusal {
  Blame blame;
  /// Names the limit.
  std::string reason;
  /// The nearest legal block or grid, if one of those is to blame.
  std::optional<Shape> nearest;

  /// The reason and the nearest legal choice.
  std::string sentence() const;
};

std::optional<Refusal> refusal_of_block(const Shape& block);
std::optional<Refusal> refusal_of(const Code& code, const Launch& launch);

/// Each throws, with the size and the limit, past gridscope's own limits.
void require_within_limits(const Shape& data);
void require_within_limits(const Launch& launch);

}  // namespace gridscope
