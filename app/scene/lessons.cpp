#include "app/scene/lessons.hpp"

#include <algorithm>

#include "app/base/error.hpp"
#include "app/base/words.hpp"
#include "app/platform/files.hpp"
#include "app/scene/edits.hpp"
#include "app/scene/scene_file.hpp"

namespace gridscope {

Document load_lecture() {
  const std::filesystem::path file = resource_path(fmt::format("lessons/{}.toml", lecture_name));
  return read_scene(read_file(file), file.string());
}

Scene load_lesson(std::string_view name) {
  if (std::ranges::count(lesson_names, name) == 0) {
    throw Error("There is no lesson called '{}'. The lessons are {}.", name,
                listed({lesson_names.begin(), lesson_names.end()}));
  }
  const Scene kernel{.lesson = std::string(name),
                     .source = read_file(resource_path(fmt::format("kernels/{}.cu", name)))};
  const std::filesystem::path file = resource_path(fmt::format("lessons/{}.toml", name));
  return read_scene(read_file(file), file.string(), kernel).scene;
}

std::string_view lesson_for(int data_rank, int block_rank, int grid_rank) {
  if (data_rank > 1) return data_rank == 2 ? "image" : "volume";
  return block_rank > 1 || grid_rank > 1 ? "flat" : "vector";
}

Scene with_sizes(Scene scene, const Sizes& sizes) {
  // A grid of plain numbers goes with the sizes that it was counted for; a formula holds for any.
  const int rank = sizes.data.value_or(scene.data).rank;
  if (rank != scene.data.rank || ((sizes.data || sizes.block) && is_numbers(scene.grid))) scene.grid = {.rank = rank};
  scene.data = sizes.data.value_or(scene.data);
  scene.block = sizes.block.value_or(scene.block);
  scene.grid = sizes.grid.value_or(scene.grid);
  return scene;
}

Scene scene_for(const Sizes& sizes) {
  constexpr std::array<Shape, axes> usual_blocks = {{{{256}, 1}, {{16, 16}, 2}, {{4, 4, 4}, 3}}};
  const int rank = sizes.data.value_or(Shape()).rank;
  const Shape block = sizes.block.value_or(usual_blocks[rank - 1]);
  return with_sizes(load_lesson(lesson_for(rank, block.rank, sizes.grid.value_or(GridChoice()).rank)),
                    {sizes.data, block, sizes.grid});
}

}  // namespace gridscope
