#include "app/pipeline/trials/read_launch.hpp"

#include "app/launch/arguments.hpp"
#include "app/launch/expressions.hpp"
#include "app/launch/guess/usual_values.hpp"
#include "app/launch/host_formulas.hpp"
#include "app/launch/host_sizes.hpp"
#include "app/pipeline/trials/fair_choices.hpp"
#include "app/scene/edit/edits.hpp"

namespace gridscope {
namespace {

/// Returns the value of a formula that is made of constants.
std::optional<Count> constant_in(const HostFormula& formula, const Plan& plan, Compiler& compiler) {
  const Outline& outline = plan.program->syntax->outline;
  if (const std::optional<Count> number = number_in(formula, outline)) return number;
  const std::string text = expanded(formula, outline, {});
  if (text.find(unknown_mark) != std::string::npos) return std::nullopt;
  return evaluate_sizes({text}, plan.scene, compiler, Blame::nothing).front();
}

/// The data has the sizes that the kernel is passed, or else the length of its longest array.
std::optional<Shape> data_of(const HostLaunch& host, const Plan& plan, Compiler& compiler) {
  const std::vector<Parameter>& parameters = plan.program->parameters;
  if (host.arguments.size() != parameters.size()) return std::nullopt;
  Shape data{{0, 1, 1}, plan.scene.data.rank};
  for (int axis = 0; axis < data.rank; ++axis) {
    std::optional<std::size_t> parameter = size_parameter(*plan.program, *plan.launch, axis);
    if (!parameter) parameter = size_parameter(*plan.program, *plan.launch, 0);
    data.size[axis] = parameter ? constant_in(host.arguments[*parameter], plan, compiler).value_or(0) : 0;
    for (std::size_t i = 0; !parameter && data.rank == 1 && i < parameters.size(); ++i) {
      if (const std::optional<ElementType>& element = parameters[i].element)
        data.size.x =
            std::max(data.size.x, constant_in(host.arguments[i], plan, compiler).value_or(0) / element->bytes);
    }
    if (data.size[axis] < (parameter ? 1 : 2)) return std::nullopt;
  }
  return data;
}

/// Scalars that are sizes follow the data, and the others take the host's values where the text has them.
Scene with_read_scalars(Scene scene, const HostLaunch& host, const HostSizes& sizes, const Plan& plan) {
  const Program& program = *plan.program;
  for (std::size_t i = 0; i < program.parameters.size() && host.arguments.size() == program.parameters.size(); ++i) {
    const std::string& name = program.parameters[i].name;
    const std::optional<Count> number = number_in(host.arguments[i], program.syntax->outline);
    constexpr Count largest_setting = 32;
    if (!program.parameters[i].element && number && *number <= largest_setting &&
        sizes.guesses.scalars.contains(name) && !bounds_index(program, *plan.launch, i))
      scene.guesses.scalars[name] = std::to_string(*number);
  }
  return scene;
}

std::optional<ReadLaunch> read_from(const HostLaunch& host, const Plan& first, Trials& trials) {
  constexpr std::array<Count, axes> most_elements = {Count{1} << 16, Count{1} << 12, Count{1} << 12};
  const std::optional<std::size_t> size = size_parameter(*first.program, *first.launch, 0);
  // Where that parameter has a guess of its own, as the length of a row has, the data is no value of the host's.
  if (size && first.scene.guesses.scalars.contains(first.program->parameters[*size].name)) return std::nullopt;
  const std::optional<Shape> data = data_of(host, first, trials.compiler());
  Scene scene = first.scene;
  scene.data = data.value_or(scene.data);
  scene.grid = {.rank = scene.data.rank};
  const Plan own = plan_launch(first.program, scene, trials.compiler());
  if (own.refusal) return std::nullopt;
  HostSizes sizes = host_sizes(host, own);
  const bool has_grid = std::ranges::count(std::span(sizes.grid.expressions).first(sizes.grid.rank), "") == 0;
  const bool is_small = scene.data.size.volume() <= most_elements[scene.data.rank - 1];
  if (!has_grid || !host.block || (!sizes.block.empty() && !is_small)) return std::nullopt;
  const auto follows_data = [&](int axis) {
    return expanded(host.grid_formulas[axis], own.program->syntax->outline, {}) != sizes.grid.expressions[axis] &&
           !sizes.sizes[axis].name.empty();
  };
  if (data && is_small) {
    // Only a run tells how long such arrays are.
    sizes.is_whole = sizes.is_whole && sizes.maybe_padded.empty();
    scene = with_host_sizes(with_read_scalars(scene, host, sizes, own), sizes);
    return trials.plan(scene) ? std::optional(ReadLaunch{scene, true}) : std::nullopt;
  }
  // Where the kernel never reads blockIdx, the host's grid suits any data as well as its own.
  if ((first.program->parts_read & any_block_idx) == 0 && !follows_data(0)) {
    scene = first.scene;
    scene.grid = grid_of_numbers(
        evaluate_grid({.data = own.scene.data, .block = scene.block, .grid = sizes.grid}, trials.compiler()));
    return std::ranges::all_of(
               host.grid_formulas,
               [&](const HostFormula& each) { return constant_in(each, first, trials.compiler()).has_value(); }) &&
                   trials.plan(scene)
               ? std::optional(ReadLaunch{scene})
               : std::nullopt;
  }
  if (!follows_data(0) || sizes.is_in_device_code() || (scene.data.rank > 1 && !follows_data(1))) return std::nullopt;
  // Sizes that stay as large as the host's would make the launch slow, so the arrays are guessed.
  scene = with_read_scalars(scene, host, sizes, own);
  scene.grid = sizes.grid;
  const Dim3 tile = tile_of(scene, trials);
  if (data) scene.data = small_data_like(*data, tile);
  if (sizes.is_square) scene.data.size.y = scene.data.size.x;
  // A grid that does not grow with the data was made for the host's own size.
  Scene larger = scene;
  larger.data.size.x *= 2;
  if (evaluate_grid(larger, trials.compiler()) == evaluate_grid(scene, trials.compiler())) return std::nullopt;
  return ReadLaunch{scene, data.has_value()};
}

}  // namespace

Shape small_data_like(Shape data, const Dim3& tile) {
  const Dim3 large = data.size;
  for (int axis = 0; axis < data.rank; ++axis) {
    const Count tiles = data.rank == 1 ? 4 : large[axis] > large[(axis + 1) % data.rank] ? 3 : 2;
    const Count side = large.x == large.y ? std::max(tile.x, tile.y) : tile[axis];
    data.size[axis] = std::min(large[axis], tiles * side + large[axis] % side);
  }
  return data;
}

Shape read_block(const Plan& first, Trials& trials) {
  const Program& program = *first.program;
  const Outline& outline = program.syntax->outline;
  const std::vector<const HostLaunch*> launches = host_launches_of(program);
  const std::optional<Plan> plan = launches.empty() || program.host_block ? std::nullopt : trials.plan(first.scene);
  Shape block = first.scene.block;
  if (!plan || plan->refusal || launches.front()->arguments.size() != program.parameters.size()) return block;
  const HostLaunch& host = *launches.front();
  HostNames names;
  for (std::size_t i = 0; i < host.arguments.size(); ++i) {
    const Parameter& each = program.parameters[i];
    const std::optional<std::size_t> value = origin_of(host.arguments[i], outline);
    if (value && !each.element && first.scene.guesses.scalars.contains(each.name))
      names[*value] = value_text(argument_bits(*plan->launch, each), each.type);
  }
  try {
    for (int axis = 0; axis < block.rank; ++axis) {
      const std::string text = expanded(host.block_formulas[axis], outline, names);
      if (text.find(unknown_mark) == std::string::npos)
        block.size[axis] = evaluate_sizes({text}, first.scene, trials.compiler(), Blame::block).front();
    }
  } catch (const Error&) {
    return first.scene.block;
  }
  return refusal_of_block(block) ? first.scene.block : block;
}

std::optional<ReadLaunch> read_launch(const Plan& first, Trials& trials) {
  const std::vector<const HostLaunch*> launches = host_launches_of(*first.program);
  const auto own = std::ranges::find(launches, first.scene.block.size, &HostLaunch::block);
  try {
    return own == launches.end() ? std::nullopt : read_from(**own, first, trials);
  } catch (const Error&) {
    return std::nullopt;
  }
}

}  // namespace gridscope
