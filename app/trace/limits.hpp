#pragma once

#include <optional>
#include <string>

#include "app/base/dim3.hpp"
#include "app/base/error.hpp"
#include "app/base/limits.hpp"
#include "app/trace/launch.hpp"

namespace gridscope {

static_assert(max_threads <= Count{1} << (64 - record::witness_line_bits));

/// A refusal says why CUDA would refuse a launch.
struct Refusal {
  Blame blame;
  /// The reason names the limit.
  std::string reason;
  /// This is the nearest legal block or grid, if one of those is to blame.
  std::optional<Shape> nearest;

  /// Returns the reason and the nearest legal choice.
  std::string sentence() const;
};

std::optional<Refusal> refusal_of_block(const Shape& block);
std::optional<Refusal> refusal_of(const Code& code, const Launch& launch);

/// These functions throw, with the size and the limit, if gridscope's own limits are passed.
void require_within_limits(const Shape& data);
void require_within_limits(const Launch& launch);

}  // namespace gridscope
