#include "app/pipeline/trials/size_family.hpp"

#include "app/launch/expressions.hpp"
#include "app/launch/guess/argument_roles.hpp"
#include "app/launch/guess/usual_values.hpp"
#include "app/pipeline/trials/fair_choices.hpp"
#include "app/scene/edit/edits.hpp"
#include "app/scene/edit/source_edits.hpp"
#include "app/scene/sizes.hpp"

namespace gridscope {
namespace {

/// A number that the user typed was meant for one size.
bool has_fixed_choice(const Scene& scene) {
  const auto is_fixed = [&](const auto& choice) {
    return as_count(choice.second).value_or(0) >= std::min<Count>(scene.data.size.x, 32);
  };
  return std::ranges::any_of(scene.scalars, is_fixed) || std::ranges::any_of(scene.array_sizes, is_fixed);
}

}  // namespace

std::optional<SizeFamily> SizeFamily::of(const Plan& plan, Trials& trials) {
  const Program& program = *plan.program;
  if (plan.refusal || has_fixed_choice(plan.scene)) return std::nullopt;
  SizeFamily family;
  family.scene_ = plan.scene;
  family.scene_.guesses.doubts.clear();
  const bool is_the_hosts = plan.is_captured() || plan.scene.guesses.from_host;
  const std::optional<HostSizes> host =
      is_the_hosts || plan.scene.is_assumed() ? matching_host_sizes(plan, trials.compiler()) : std::nullopt;
  if (is_the_hosts) {
    // Indices that the program made for one size do not suit another.
    if (!host || !host->is_whole || !program.index_arrays.empty()) return std::nullopt;
    family.host_ = *host;
    family.scene_ = with_host_sizes(family.scene_, *host);
    family.is_square = host->is_square;
    for (int axis = 0; axis < axes; ++axis) family.names[axis] = host->sizes[axis].name;
  } else {
    if (is_numbers(plan.scene.grid) && ((program.parts_read & any_block_idx) != 0 || !plan.scene.is_assumed()))
      return std::nullopt;
    if (host) family.host_.conditions = host->conditions;
    for (int axis = 0; axis < plan.scene.data.rank; ++axis) {
      const std::optional<std::size_t> size = size_parameter(program, *plan.launch, axis);
      if ((!size && axis == 0) ||
          (size && plan.scene.guesses.scalars.contains(program.parameters[*size].name) && axis == 0))
        return std::nullopt;
      family.names[axis] = size ? program.parameters[*size].name : family.names[0];
      family.is_square = family.is_square || (axis > 0 && family.names[axis] == family.names[0]);
    }
    // A further size that was only guessed to be the width might as well be the height.
    for (const std::size_t further : further_sizes(program, *plan.launch)) {
      const auto guess = plan.scene.guesses.scalars.find(program.parameters[further].name);
      if (guess == plan.scene.guesses.scalars.end() || !as_count(guess->second)) family.is_square = true;
    }
    // A kernel that knows nothing of blocks is launched with one.
    if ((program.parts_read & any_block_idx) == 0 && plan.scene.is_assumed())
      family.scene_.grid = grid_of_numbers({{}, plan.scene.grid.rank});
  }
  family.tile = family.block_follows_data() ? plan.scene.data.size : tile_of(family.scene_, trials);
  try {
    family.conditions_ = evaluate_sizes(family.host_.conditions, plan.scene, trials.compiler(), Blame::nothing);
  } catch (const Error&) {
    return std::nullopt;
  }
  return family;
}

std::optional<Scene> SizeFamily::at(const Dim3& size, Trials& trials) const {
  Scene scene = scene_;
  scene.data.size = size;
  try {
    if (block_follows_data()) {
      const std::vector<Count> block = evaluate_sizes(host_.block, scene, trials.compiler(), Blame::block);
      scene.block.size = {block[0], block[1], block[2]};
      scene.block.rank = std::max(scene.block.rank, scene.block.size.rank());
    }
    if (evaluate_sizes(host_.conditions, scene, trials.compiler(), Blame::nothing) != conditions_) return std::nullopt;
  } catch (const Error&) {
    return std::nullopt;
  }
  std::vector<TextEdit> edits;
  for (int axis = 0; axis < axes; ++axis) {
    if (const std::optional<TextRange>& definition = host_.sizes[axis].definition)
      edits.push_back({*definition, std::to_string(size[axis])});
  }
  if (!edits.empty() && size != scene_.data.size)
    replace_source(scene, edited(trials.program().source, std::move(edits)));
  return scene;
}

}  // namespace gridscope
