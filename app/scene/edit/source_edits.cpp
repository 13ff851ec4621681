#include "app/scene/edit/source_edits.hpp"

#include <fmt/format.h>

#include "app/scene/exercise.hpp"

namespace gridscope {

void replace_source(Scene& scene, std::string source) {
  scene.source = std::move(source);
  scene.lesson.clear();
  scene.guarded = true;
}

void set_source(Scene& scene, std::string source) {
  replace_source(scene, std::move(source));
  if (scene.capture || scene.guesses == Guesses()) return;
  const bool is_assumed = scene.is_assumed();
  scene.open_data = scene.open_data || (is_assumed && scene.guesses.data);
  scene.open_block = scene.open_block || (is_assumed && scene.guesses.block);
  scene.open_arguments = true;
}

Scene scene_of_new_source(const Scene& before, std::string source) {
  if (before.exercise) {
    Scene attempt = first_attempt(*before.exercise);
    attempt.source = std::move(source);
    return attempt;
  }
  return {.title = std::string(own_kernel_title),
          .source = std::move(source),
          .data = before.data,
          .block = before.block,
          .grid = {.rank = before.data.rank},
          .open_data = true,
          .open_block = true,
          .open_arguments = true};
}

}  // namespace gridscope
