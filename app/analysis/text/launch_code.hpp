#pragma once

#include <map>
#include <set>
#include <string>

#include "app/analysis/text/explanation.hpp"
#include "app/launch/plan.hpp"

namespace gridscope {

/// A listing is source to show, with notes beside its lines.
struct Listing {
  std::string text;
  std::map<int, LineNote> notes;
  /// The kernel and its launch stand on these lines. If space is short, lines far from them are left out.
  std::set<int> own_lines;
};

/// Returns the launch as host code would write it, with the grid's formula and each axis's value.
Listing launch_listing(const Plan& plan);

/// Returns the kernel, followed by its launch.
Listing listing_of(const Plan& plan);

}  // namespace gridscope
