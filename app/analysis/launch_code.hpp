#pragma once

#include <map>
#include <string>

#include "app/analysis/story.hpp"
#include "app/launch/plan.hpp"

namespace gridscope {

/// Source to show, and what to show beside its lines.
struct Listing {
  std::string text;
  std::map<int, LineNote> notes;
};

/// The launch as host code would write it, with the grid's formula and each axis's value.
Listing launch_listing(const Plan& plan);

/// The kernel, then its launch.
Listing listing_of(const Plan& plan);

}  // namespace gridscope
