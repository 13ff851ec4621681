#pragma once

#include <string_view>

#include "app/figure/figure_data.hpp"
#include "app/scene/view.hpp"

namespace gridscope {

/// Finds the item that `text` names: an index (`1000`, `C[1000]`), a place in the data (`15, 2`), or a block and a
/// thread in it (`3:232`, `(3, 0):(3, 2)`). Throws, with the reason, if the launch has no such item.
Item item_named(const FigureData& figure_data, std::string_view text);

}  // namespace gridscope
