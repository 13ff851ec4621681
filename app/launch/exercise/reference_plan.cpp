#include "app/launch/exercise/reference_plan.hpp"

#include <cmath>

#include "app/base/words.hpp"
#include "app/scene/edit/fills.hpp"
#include "app/scene/sizes.hpp"

namespace gridscope {
namespace {

/// Only guesses may name the grid and the scalars, so the scene's expressions become guesses.
Scene with_sizes_following(Scene scene, const Program& program) {
  for (const auto& [name, fill] : scene.fills) {
    const bool is_parameter = std::ranges::count(program.parameters, name, &Parameter::name) > 0;
    if (!is_parameter || !is_own_data(fill) || scene.array_sizes.contains(name)) continue;
    // The user's own data is cut or repeated to fill data of any size.
    scene.array_sizes[name] = scene.guesses.array_sizes.contains(name) ? scene.guesses.array_sizes.at(name) : "n";
  }
  std::erase_if(scene.array_sizes, [&](const auto& size) {
    const bool follows = size.second.find('{') != std::string::npos || size.second.find("gridDim") != std::string::npos;
    if (follows) scene.guesses.array_sizes[size.first] = size.second;
    return follows;
  });
  std::erase_if(scene.scalars, [&](const auto& scalar) {
    const std::string_view text = trimmed(scalar.second);
    const bool follows = !as_count(text) && !as_real(text.substr(0, text.find_last_not_of('f') + 1));
    if (follows) scene.guesses.scalars[scalar.first] = scalar.second;
    return follows;
  });
  scene.guesses.data = scene.guesses.block = std::nullopt;
  scene.guesses.doubts = scene.guesses.remarks = {};
  return scene;
}

void make_exact(record::Fill& fill, bool is_stated) {
  constexpr double widest = 9;
  constexpr double fewest_values = 32;
  if (!fill.floating || fill.pattern != record::Pattern::random || fill.choices < 2) return;
  const double low = is_stated ? static_cast<double>(fill.lowest) / fill.divisor : -widest;
  const double high = is_stated ? low + static_cast<double>(fill.choices - 1) / fill.divisor : widest;
  fill.divisor = std::ldexp(1, -std::ilogb((high - low) / fewest_values));
  fill.lowest = static_cast<Count>(std::ceil(low * fill.divisor));
  fill.choices = static_cast<Count>(std::floor(high * fill.divisor)) - fill.lowest + 1;
}

}  // namespace

std::string size_expression(Count value, const Shape& data) {
  for (int axis = 0; axis < data.rank; ++axis) {
    if (value == data.size[axis]) return {'n', axis_name(axis)};
  }
  return value == data.size.volume() ? "n" : std::to_string(value);
}

std::shared_ptr<const Program> reference_program(const Exercise& exercise, Compiler& compiler,
                                                 const std::stop_token& stop) {
  const Scene& scene = exercise.reference;
  return exercise.compiled.empty() ? compiler.compile(source_to_run(scene, compiler, stop), scene.kernel, stop)
                                   : compiler.load(exercise.compiled, scene.kernel);
}

Plan plan_reference(const Exercise& exercise, const Shape& data, Compiler& compiler, const std::stop_token& stop) {
  // A thread may do all of the work alone, but an endless one must not hold the marking up.
  constexpr Count fewest_steps = Count{1} << 16;
  constexpr Count steps_for_each_element = 16;
  if (data.rank != exercise.reference.data.rank)
    throw Error(Blame::data, "The data of this exercise has {}.", counted(exercise.reference.data.rank, "dimension"));
  const std::shared_ptr<const Program> program = reference_program(exercise, compiler, stop);
  Scene scene = with_sizes_following(exercise.reference, *program);
  scene.open_data = scene.open_arguments = false;
  scene.data = data;
  Plan plan = plan_launch(program, scene, compiler, stop);
  Launch launch = *plan.launch;
  Count steps = fewest_steps;
  for (Array& array : launch.arrays) {
    array.guessed = false;
    make_exact(array.fill, scene.fills.contains(array.name) || scene.guesses.fills.contains(array.name));
    if (array.users && array.space == record::Space::global) steps += steps_for_each_element * array.elements();
  }
  if (scene.max_steps == default_max_steps) launch.max_steps = std::min(steps, default_max_steps);
  launch.trusts_bounded_loops = false;
  plan.launch = std::make_shared<const Launch>(std::move(launch));
  return plan;
}

}  // namespace gridscope
