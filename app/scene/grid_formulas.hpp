#pragma once

// These are the usual ways to size a grid. They are stored in terms of `block.x` and shown with its value, so that
// changing the block compiles nothing.

#include <array>
#include <cstdint>
#include <string>
#include <string_view>

#include "app/scene/scene.hpp"

namespace gridscope {

enum class GridFormula : std::uint8_t { ceil_of_real, minus_one, plus_block, ceil_of_integer };
inline constexpr std::array grid_formulas = {GridFormula::ceil_of_real, GridFormula::minus_one, GridFormula::plus_block,
                                             GridFormula::ceil_of_integer};

/// Returns the name of the data's size along an axis: `n`; `width` and `height`; `nx`, `ny` and `nz`.
std::string_view size_name(int data_rank, int axis);

/// Says whether each axis of the grid covers one axis of the data. If not, the blocks are numbered off along a vector,
/// and the formulas do not apply unless the grid has one axis.
bool formulas_apply(const Scene& scene);

/// Returns the scene's grid with `formula` on each axis that the data has.
GridChoice grid_by(GridFormula formula, const Scene& scene);

/// Writes `expression` as one would for this block: `ceil(n/double(block.x))` becomes `ceil(n/256.0)`.
std::string with_block_values(std::string expression, const Dim3& block);

}  // namespace gridscope
