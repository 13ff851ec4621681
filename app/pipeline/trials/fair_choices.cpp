#include "app/pipeline/trials/fair_choices.hpp"

#include "app/base/words.hpp"
#include "app/launch/arguments.hpp"
#include "app/launch/guess/argument_roles.hpp"
#include "app/launch/guess/open_sizes.hpp"
#include "app/launch/guess/usual_values.hpp"
#include "app/scene/edit/edits.hpp"
#include "app/scene/grid_formulas.hpp"

namespace gridscope {
namespace {

using Choices = std::vector<FairChoice>;

bool has_role(const Program& program, Role role) {
  return std::ranges::count(program.code.instructions, role, &Instruction::role) > 0;
}

/// A kernel that checks its index, or is told a size and ignores it, is plainly meant for any size. One that works in
/// tiles need not be, and neither is one whose host code picks the size.
bool may_need_whole_blocks(const Plan& plan) {
  const Program& program = *plan.program;
  if (has_role(program, Role::barrier) || has_role(program, Role::collective) || program.syntax->outline.has_launch)
    return true;
  const std::optional<std::size_t> size = size_parameter(program, *plan.launch, 0);
  return !size || (is_used(program, program.parameters[*size]) && !bounds_index(program, *plan.launch, *size));
}

std::vector<Shape> other_blocks(const Plan& plan) {
  const Program& program = *plan.program;
  const int rank = plan.scene.block.rank;
  const auto reads_size = [](const Instruction& each) {
    return std::ranges::any_of(each.operands, [](const Operand& operand) {
      return operand.kind == Operand::Kind::special && operand.value == block_dim_register;
    });
  };
  const bool suits_any = std::ranges::any_of(program.code.instructions, reads_size) &&
                         (program.parts_read & any_block_idx) != 0 && !plan.launch->has_shared_memory() &&
                         !has_role(program, Role::collective);
  if (program.host_block || suits_any || (program.parts_read & any_thread_idx) == 0) return {};
  std::vector<Shape> blocks;
  const auto add = [&](const Dim3& size) {
    const Shape block{size, rank};
    if (size.volume() >= 4 && !refusal_of_block(block) && block != plan.scene.block &&
        std::ranges::count(blocks, block) == 0)
      blocks.push_back(block);
  };
  const auto add_side = [&](Count side) { add({side, rank > 1 ? side : 1, rank > 2 ? side : 1}); };
  const Dim3& first = plan.scene.block.size;
  // A third axis may be only a batch, and a tile in dynamic shared memory may have a thread for each cell of its halo.
  if (rank == 3) add({first.x, first.y, 1});
  for (const Count halo : {2, 4}) {
    if (dynamic_shared_element(program)) add({first.x + halo, rank > 1 ? first.y + halo : 1, 1});
  }
  for (const Array& array : plan.launch->arrays) {
    if (array.space != record::Space::shared || array.guessed || !array.users) continue;
    const Dim3& size = array.shape.size;
    if (array.shape.rank == rank) add(size);
    // A tile may have two elements for each thread, padding, or a halo.
    for (const Count side : {size[array.shape.rank - 1], size.x / 2, size.x - 1, size.x - 2, size.x - 4}) {
      if (array.shape.rank == rank && side > 0 && (side % 2 == 0 || side == size.x)) add_side(side);
    }
  }
  const std::array<std::vector<Count>, axes> usual_sides = {
      {{256, 128, 64, 32, 512, 1024, 16}, {16, 32, 8, 4}, {8, 4}}};
  std::ranges::for_each(usual_sides[rank - 1], add_side);
  if (rank == 2) add({32, 8});
  return blocks;
}

FairChoice with_data(Scene scene, const Dim3& size, const std::string& before) {
  scene.data.size = size;
  return {scene, fmt::format("{}{} elements", before, product_text(size, scene.data.rank))};
}

/// `before` starts the text of each choice.
void add_other_data(const Scene& scene, const Plan& first, const std::string& before, Trials& trials,
                    Choices& choices) {
  const Program& program = *first.program;
  const Dim3 tile = tile_of(scene, trials);
  const int rank = scene.data.rank;
  const auto times = [&](Count blocks) {
    const Count side = blocks * std::max({tile.x, tile.y, tile.z});
    return Dim3{side, rank > 1 ? side : 1, rank > 2 ? side : 1};
  };
  if ((program.parts_read & any_block_idx) == 0) {
    // One block may do two or four elements for each thread, if nothing tells it where to stop.
    const bool is_checked =
        std::ranges::any_of(program.bounds, [](const Bound& bound) { return bound.parameter.has_value(); });
    for (const Count each : {2, 4}) {
      Scene wider = scene;
      wider.grid = grid_of_numbers({{}, rank});
      if (rank == 1 && (!is_checked || has_role(program, Role::barrier)))
        choices.push_back(with_data(wider, {each * scene.block.size.volume()}, before));
    }
    return;
  }
  if (may_need_whole_blocks(first)) {
    Dim3 whole = scene.data.size;
    for (int axis = 0; axis < rank; ++axis)
      whole[axis] = rank == 1 ? 4 * tile.x : ceil_div(whole[axis], tile[axis]) * tile[axis];
    choices.push_back(with_data(scene, whole, before));
    if (program.syntax->outline.has_launch || whole.x == whole.y) choices.push_back(with_data(scene, times(2), before));
  }
  // A barrier with no shared memory orders global memory, which it can do only for one block.
  if (has_role(program, Role::barrier) && !first.launch->has_shared_memory())
    choices.push_back(with_data(scene, rank == 1 ? times(1) : tile, before));
}

void add_other_arguments(const FairChoice& base, const Plan& first, Choices& choices) {
  constexpr int most_scalars = 4;
  const Program& program = *first.program;
  const auto add = [&](Scene scene, const std::string& text) {
    choices.push_back({std::move(scene), base.text.empty() ? text : fmt::format("{} and {}", base.text, text), true});
  };
  for (const std::string_view fill : {"random:1:9", "iota", "random:0:1", "zero"}) {
    Scene scene = base.scene;
    for (const Parameter& each : program.parameters) {
      if (each.element && each.element->number.is_integer() && !scene.guesses.fills.contains(each.name))
        scene.guesses.fills[each.name] = fill;
    }
    if (!is_histogram(program) || fill != "iota") add(std::move(scene), fmt::format("integers that are {}", fill));
  }
  const std::vector<std::optional<Count>> usual = usual_values(program, *first.launch);
  int scalars = 0;
  for (std::size_t i = 0; i < usual.size() && !base.scene.guesses.from_host; ++i) {
    const Parameter& each = program.parameters[i];
    const bool is_size = usual[i].value_or(1) > 1 && !base.scene.guesses.scalars.contains(each.name);
    if (each.element || !each.type.is_integer() || is_size || base.scene.scalars.contains(each.name) ||
        ++scalars > most_scalars)
      continue;
    for (const std::string_view value :
         {std::string_view("0"), {"1"}, {"2"}, size_name(first.launch->data.rank, 0), {"block.x"}}) {
      // With a radius of 0, a loop over the neighbours would have none.
      if (value == "0" && limits_loop(program, each)) continue;
      Scene scene = base.scene;
      scene.guesses.scalars[each.name] = value;
      add(std::move(scene), fmt::format("{} = {}", each.name, value));
    }
  }
}

}  // namespace

Dim3 tile_of(const Scene& scene, Trials& trials) {
  // The grid for a size that every tile divides tells how much one block covers.
  constexpr Count round_size = Count{720'720} * 1024;
  Dim3 tile = scene.data.rank == 1 ? Dim3{scene.block.size.volume()} : scene.block.size;
  for (int axis = 0; axis < std::min(scene.data.rank, scene.grid.rank); ++axis) {
    if (scene.grid.expressions[axis].empty() || is_numbers(scene.grid)) continue;
    Scene large = scene;
    large.data.size = {};
    large.data.size[axis] = round_size;
    try {
      const Count blocks = evaluate_grid(large, trials.compiler()).size[axis];
      const Count covered = blocks > 0 ? (round_size + blocks / 2) / blocks : 0;
      if (covered > 0 && covered <= 64 * tile[axis]) tile[axis] = covered;
    } catch (const Error&) {
      continue;
    }
  }
  return tile;
}

std::vector<FairChoice> fair_choices(const Scene& asked, const Plan& first, Trials& trials) {
  Choices choices;
  if (asked.open_data) add_other_data(first.scene, first, "", trials, choices);
  const std::optional<FairChoice> nearest = choices.empty() ? std::nullopt : std::optional(choices.front());
  add_other_arguments({first.scene}, first, choices);
  for (const Shape& block : asked.open_block ? other_blocks(first) : std::vector<Shape>()) {
    Scene scene = asked;
    scene.block = block;
    scene.open_block = scene.open_arguments = false;
    scene.guesses = first.scene.guesses;
    std::optional<Plan> plan = trials.plan(with_tile_chosen(scene, *first.program, trials.compiler()));
    if (!plan || plan->refusal) continue;
    const std::string text = "blocks of " + product_text(block.size, block.rank);
    choices.push_back({plan->scene, text});
    if (asked.open_data) add_other_data(plan->scene, first, text + " and ", trials, choices);
  }
  if (nearest) add_other_arguments(*nearest, first, choices);
  Choices distinct;
  for (FairChoice& choice : choices) {
    if (choice.scene != first.scene && std::ranges::count(distinct, choice.scene, &FairChoice::scene) == 0)
      distinct.push_back(std::move(choice));
  }
  return distinct;
}

}  // namespace gridscope
