#include "app/scene/files/lessons.hpp"

#include <algorithm>
#include <ranges>

#include "app/base/error.hpp"
#include "app/base/words.hpp"
#include "app/platform/files.hpp"
#include "app/platform/text_file.hpp"
#include "app/scene/edit/edits.hpp"
#include "app/scene/exercise.hpp"
#include "app/scene/files/scene_file.hpp"

namespace gridscope {

namespace fs = std::filesystem;

bool is_built_in(std::string_view name) {
  return std::ranges::count(lesson_names, name) + std::ranges::count(lecture_names, name) +
             std::ranges::count(exercise_names, name) >
         0;
}

Document load_document(std::string_view name) {
  const std::string stem = lower_case(name);
  if (!is_built_in(stem)) {
    throw Error("There is no lesson called '{}'. The lessons are {}.", name,
                listed({lesson_names.begin(), lesson_names.end()}));
  }
  if (std::ranges::count(exercise_names, stem) > 0) {
    Document document = read_scene_file(resource_path(fmt::format("exercises/{}.toml", stem)), Scene());
    edit_exercise(document.scene, [&](Exercise& exercise) { exercise.name = stem; });
    return document;
  }
  const fs::path kernel = resource_path(fmt::format("kernels/{}.cu", stem));
  const fs::path file = resource_path(fmt::format("lessons/{}.toml", stem));
  Document document =
      read_scene_file(file, Scene{.lesson = stem, .source = fs::exists(kernel) ? read_file(kernel) : ""});
  if (document.scene.source.empty()) throw Error("Cannot read {}: it is missing.", kernel.string());
  return document;
}

Scene load_lesson(std::string_view name) { return load_document(name).scene; }

std::vector<Lesson> built_in_lessons() {
  std::vector<Lesson> lessons;
  lessons.reserve(lesson_names.size() + lecture_names.size());
  for (const std::string_view name : lesson_names) lessons.push_back({std::string(name), load_document(name)});
  for (const std::string_view name : lecture_names) lessons.push_back({std::string(name), load_document(name)});
  return lessons;
}

std::vector<Lesson> built_in_exercises() {
  std::vector<Lesson> exercises;
  exercises.reserve(exercise_names.size());
  for (const std::string_view name : exercise_names) exercises.push_back({std::string(name), load_document(name)});
  return exercises;
}

std::vector<Lesson> lessons_in(const fs::path& folder) {
  std::error_code failure;
  std::vector<fs::path> files(fs::directory_iterator(folder, failure), fs::directory_iterator{});
  if (failure) throw Error("Cannot read the folder {}: {}.", folder.string(), failure.message());
  std::erase_if(files, [](const fs::path& file) {
    return (ending_of(file) != ".toml" && ending_of(file) != ".cu") || file.filename().string().starts_with('.');
  });
  if (files.empty()) throw Error("The folder {} has no .toml scene and no .cu file.", folder.string());
  std::ranges::sort(files);
  std::vector<Lesson> lessons;
  for (const fs::path& file : files) {
    Lesson lesson{file.string()};
    try {
      lesson.document = ending_of(file) == ".cu" ? document_of_source(file) : read_scene_file(file);
    } catch (const Error& error) {
      lesson.document.scene.title = file.filename().string();
      lesson.problem = error.what();
    }
    std::string& group = lesson.document.guide.group;
    if (group.empty()) group = fs::weakly_canonical(folder / "x").parent_path().filename().string();
    const auto last_of_group = std::ranges::find_if(
        std::views::reverse(lessons), [&](const Lesson& each) { return each.document.guide.group == group; });
    lessons.insert(last_of_group == lessons.rend() ? lessons.end() : last_of_group.base(), std::move(lesson));
  }
  return lessons;
}

bool is_source_file(const fs::path& file) { return ending_of(file) == ".cu" || ending_of(file) == ".cuh"; }

Document document_of_source(const fs::path& file) {
  Document document;
  document.scene = {.title = file.filename().string(),
                    .source = read_text_file(file),
                    .open_data = true,
                    .open_block = true,
                    .open_arguments = true};
  document.view.element_labels = ElementLabels::value;
  return document;
}

bool follows_axes(const Scene& scene) {
  return scene.lesson == "vector" || scene.lesson == "image" || scene.lesson == "volume" || scene.lesson == "flat";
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
  scene.open_data = scene.open_data && !sizes.data;
  scene.open_block = scene.open_block && !sizes.block;
  return scene;
}

Scene scene_for(const Sizes& sizes) {
  const Shape data = sizes.data ? *sizes.data : load_lesson("vector").data;
  const int rank = data.rank;
  const Shape block = sizes.block.value_or(usual_blocks[rank - 1]);
  return with_sizes(load_lesson(lesson_for(rank, block.rank, sizes.grid.value_or(GridChoice()).rank)),
                    {data, block, sizes.grid});
}

}  // namespace gridscope
