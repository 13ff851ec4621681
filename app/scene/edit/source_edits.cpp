#include "app/scene/edit/source_edits.hpp"

#include <fmt/format.h>

#include "app/base/words.hpp"
#include "app/scene/edit/guard.hpp"

namespace gridscope {

void set_source(Scene& scene, std::string source) {
  scene.source = std::move(source);
  scene.lesson.clear();
  scene.guarded = true;
  if (!without_guard(scene)) scene.guard.clear();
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

std::string with_line_replaced(std::string_view source, int line, std::string_view text) {
  const std::string_view old = lines_of(source).at(line - 1);
  return std::string(source).replace(old.data() - source.data(), old.size(), text);
}

std::string with_line_inserted(std::string_view source, int line, std::string_view statement, int like) {
  const std::vector<std::string_view> lines = lines_of(source);
  const std::string_view model = lines.at(like - 1);
  return with_line_replaced(
      source, line,
      fmt::format("{}{}\n{}", model.substr(0, model.find_first_not_of(" \t")), statement, lines.at(line - 1)));
}

}  // namespace gridscope
