#include "app/scene/edit/source_edits.hpp"

#include <fmt/format.h>

namespace gridscope {

void set_source(Scene& scene, std::string source) {
  scene.source = std::move(source);
  scene.lesson.clear();
  scene.guarded = true;
}

Scene scene_of_new_source(const Scene& before, std::string source) {
  return {.title = std::string(own_kernel_title),
          .source = std::move(source),
          .data = before.data,
          .block = before.block,
          .grid = {.rank = before.data.rank},
          .open_data = true,
          .open_block = true};
}

}  // namespace gridscope
