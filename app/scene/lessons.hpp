#pragma once

#include <array>
#include <string_view>

#include "app/scene/scene.hpp"

namespace gridscope {

/// Each is a file in assets/lessons/.
inline constexpr std::array<std::string_view, 4> lesson_names = {"vector", "image", "volume", "flat"};

Scene load_lesson(std::string_view name);

/// The lesson whose kernel suits data, blocks and a grid with these numbers of axes.
std::string_view lesson_for(int data_rank, int block_rank, int grid_rank);

}  // namespace gridscope
