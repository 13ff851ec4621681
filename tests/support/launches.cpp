#include "tests/support/launches.hpp"

#include <fmt/ranges.h>

#include <iostream>

#include "app/base/words.hpp"
#include "app/cli/options.hpp"
#include "app/compile/program_cache.hpp"
#include "app/scene/files/lessons.hpp"

namespace gridscope::testing {
namespace {

ProgramCache& shared_programs() {
  static ProgramCache programs;
  return programs;
}

}  // namespace

Document document_of(const std::vector<std::string>& options) {
  return parse_options(options, std::cout).value().documents.front().document;
}

Scene scene_of(const std::vector<std::string>& options) { return document_of(options).scene; }

Scene scene_of_source(std::string source, Count n, Count block, Count grid) {
  return {.source = std::move(source), .data = {{n}}, .block = {{block}}, .grid = {{std::to_string(grid)}}};
}

Plan plan_of(const Scene& scene) { return plan_launch(scene, shared_programs()); }

LaunchRun run_of(const Scene& scene) { return Runner(EngineChoice::cpu).run(plan_of(scene)); }

Scene random_scene(std::mt19937& random) {
  const auto between = [&](Count low, Count high) { return low + static_cast<Count>(random() % (high - low + 1)); };
  const auto rank = [&] { return static_cast<int>(between(1, 3)); };
  const int data_rank = rank();
  const bool alike = between(0, 2) > 0;
  const int block_rank = alike ? data_rank : rank();
  const int grid_rank = alike ? data_rank : rank();
  Scene scene = load_lesson(lesson_for(data_rank, block_rank, grid_rank));
  scene.guarded = between(0, 2) > 0;
  scene.data = {.rank = data_rank};
  scene.block = {.rank = block_rank};
  scene.grid = {.rank = grid_rank};
  for (int axis = 0; axis < data_rank; ++axis)
    scene.data.size[axis] = between(1, std::array{2500, 60, 14}[data_rank - 1]);
  for (int axis = 0; axis < block_rank; ++axis)
    scene.block.size[axis] = between(1, std::array{1024, 32, 10}[block_rank - 1]);
  if (between(0, 1) == 0) scene.block.size.x = ceil_div(scene.block.size.x, 8);
  const Shape covering = evaluate_grid(scene, shared_programs());
  for (int axis = 0; axis < grid_rank; ++axis) {
    const Count change = between(0, 2) == 0 ? between(-1, 1) : 0;
    scene.grid.expressions[axis] = std::to_string(std::max<Count>(covering.size[axis] + change, 1));
  }
  return scene;
}

std::vector<std::string> options_of(const Scene& scene) {
  std::vector<std::string> options = {
      "--n",     position_text(scene.data.size, scene.data.rank),
      "--block", position_text(scene.block.size, scene.block.rank),
      "--grid",  fmt::to_string(fmt::join(std::span(scene.grid.expressions).first(scene.grid.rank), ","))};
  if (!scene.guarded) options.emplace_back("--no-guard");
  return options;
}

std::string describe(const Scene& scene) { return fmt::to_string(fmt::join(options_of(scene), " ")); }

std::vector<double> values_of(const Trace& trace, std::string_view array) {
  const auto found = std::ranges::find(trace.launch->arrays, array, &Array::name);
  std::vector<double> values(found->elements());
  for (Count i = 0; i < found->elements(); ++i) {
    values[i] = real_value(trace.final_bits(found - trace.launch->arrays.begin(), i), found->element.number);
  }
  return values;
}

}  // namespace gridscope::testing
