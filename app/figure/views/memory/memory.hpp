// The memory view shows one request of one warp, above a ranking of all the kernel's accesses.
#pragma once

#include "app/figure/layout.hpp"

namespace gridscope {

struct ShownRequest {
  const AccessRow* row = nullptr;
  Count warp = 0;
  /// This is null if the warp makes no request with that access.
  const Request* request = nullptr;
  /// This is request number `turn`, counted from 0. The warp makes `made` requests, and `kept` of them can be shown.
  Count turn = 0;
  Count kept = 0;
  Count made = 0;
};
/// The view must be drawable. `row` is null for a kernel with no access.
ShownRequest shown_request(const FigureData& figure_data, const View& view);

}  // namespace gridscope
