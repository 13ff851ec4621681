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

/// The kernel, then its launch as host code would write it, with the grid's formula and each axis's value.
Listing listing_of(const Scene& scene, const Plan& plan);

}  // namespace gridscope
