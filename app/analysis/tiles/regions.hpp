// These functions recognise, from the elements alone, how a block's parts of the arrays lie to each other.
#pragma once

#include <span>

#include "app/analysis/tiles/block_flow.hpp"

namespace gridscope {

/// A region is a box of elements.
struct ArrayRegion {
  Dim3 first;
  Dim3 size;
};

/// Returns the smallest region that holds all the elements. There must be at least one.
ArrayRegion region_around(std::span<const Count> elements, const Shape& shape);

/// Sets the arrays' shapes and halos, and the flow's product.
void find_regions(BlockFlow& flow, const Launch& launch);

}  // namespace gridscope
