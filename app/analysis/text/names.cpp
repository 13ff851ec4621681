#include "app/analysis/text/names.hpp"

#include <fmt/format.h>

#include "app/base/words.hpp"

namespace gridscope {

std::string thread_name(const Launch& launch, Count thread) {
  return fmt::format("thread {} of block {}", position_text(launch.thread_idx(thread), launch.block.rank),
                     position_text(launch.block_idx(thread), launch.grid.rank));
}

std::string block_name(const Launch& launch, Count block) {
  return "block " + position_text(launch.grid.size.position(block), launch.grid.rank);
}

std::string warp_name(const Launch& launch, Count warp) {
  return fmt::format("warp {} of {}", warp % launch.warps_per_block(),
                     block_name(launch, warp / launch.warps_per_block()));
}

std::string element_name(const Array& array, Count element) { return fmt::format("{}[{}]", array.name, element); }

std::string launch_arithmetic(const Launch& launch) {
  const std::string total = counted(launch.threads(), "thread");
  if (launch.grid.rank == 1 && launch.block.rank == 1) {
    return fmt::format("{} × {} = {}", counted(launch.blocks(), "block"), counted(launch.block_size(), "thread"),
                       total);
  }
  return fmt::format("{} {} of {} {} = {}", product_text(launch.grid.size, launch.grid.rank),
                     agreeing(launch.blocks(), "block", "blocks"), product_text(launch.block.size, launch.block.rank),
                     agreeing(launch.block_size(), "thread", "threads"), total);
}

}  // namespace gridscope
