#include "app/scene/lessons.hpp"

#include <toml++/toml.h>
#include <algorithm>

#include "app/base/error.hpp"
#include "app/base/words.hpp"
#include "app/platform/files.hpp"
#include "app/scene/sizes.hpp"

namespace gridscope {

Scene load_lesson(std::string_view name) {
  if (std::ranges::count(lesson_names, name) == 0) {
    throw Error("There is no lesson called '{}'. The lessons are {}.", name,
                listed({lesson_names.begin(), lesson_names.end()}));
  }
  const toml::table file = toml::parse(read_file(resource_path(fmt::format("lessons/{}.toml", name))));
  const auto text = [&](std::string_view key) { return file.at_path(key).value_or(std::string()); };
  Scene scene{.lesson = std::string(name),
              .title = text("title"),
              .source = read_file(resource_path("kernels") / text("kernel.file")),
              .guard = text("kernel.guard"),
              .data = parse_shape(text("launch.n")),
              .block = parse_shape(text("launch.block"))};
  scene.grid = text("launch.grid").empty() ? GridChoice{.rank = scene.data.rank} : parse_grid(text("launch.grid"));
  return scene;
}

std::string_view lesson_for(int data_rank, int block_rank, int grid_rank) {
  if (data_rank > 1) return data_rank == 2 ? "image" : "volume";
  return block_rank > 1 || grid_rank > 1 ? "flat" : "vector";
}

}  // namespace gridscope
