#pragma once

#include <map>
#include <set>
#include <string>

#include "app/analysis/text/explanation.hpp"
#include "app/launch/plan.hpp"

namespace gridscope {

/// Source to show, and what to show beside its lines.
struct Listing {
  std::string text;
  std::map<int, LineNote> notes;
  /// The lines that the kernel and its launch stand on. Where there is no room for all, those far from them give way.
  std::set<int> own_lines;
};

/// The launch as host code would write it, with the grid's formula and each axis's value.
Listing launch_listing(const Plan& plan);

/// The kernel, then its launch.
Listing listing_of(const Plan& plan);

}  // namespace gridscope
