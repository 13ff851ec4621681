#pragma once

#include <array>
#include <optional>
#include <string_view>

#include "app/scene/document.hpp"

namespace gridscope {

/// Each is a file in assets/lessons/.
inline constexpr std::array<std::string_view, 4> lesson_names = {"vector", "image", "volume", "flat"};

inline constexpr std::string_view lecture_name = "week-one";

Document load_lecture();
Scene load_lesson(std::string_view name);

/// The lesson whose kernel suits data, blocks and a grid with these numbers of axes.
std::string_view lesson_for(int data_rank, int block_rank, int grid_rank);

/// Those that an option or a scene file gives.
struct Sizes {
  std::optional<Shape> data;
  std::optional<Shape> block;
  std::optional<GridChoice> grid;
};

Scene with_sizes(Scene scene, const Sizes& sizes);
/// The lesson that suits the sizes, with them.
Scene scene_for(const Sizes& sizes);

}  // namespace gridscope
