#include "app/launch/exercise/attempt_plan.hpp"

#include "app/launch/arguments.hpp"
#include "app/launch/exercise/own_launch.hpp"
#include "app/launch/exercise/pairing.hpp"
#include "app/launch/exercise/reference_plan.hpp"
#include "app/launch/host_sizes.hpp"
#include "app/launch/stoppable_compiler.hpp"
#include "app/scene/edit/edits.hpp"
#include "app/scene/files/lessons.hpp"

namespace gridscope {
namespace {

/// Returns a plain scene that passes the reference's numbers. Its arrays have no contents yet.
Scene with_arguments_of(const Plan& reference, const Program& program, const std::vector<std::size_t>& pairs,
                        const Scene& attempt) {
  Scene scene{.data = attempt.data, .block = attempt.block, .grid = attempt.grid, .index = attempt.index};
  for (std::size_t i = 0; i < pairs.size(); ++i) {
    const Parameter& given = reference.program->parameters[pairs[i]];
    const std::string& name = program.parameters[i].name;
    const std::uint64_t bits = argument_bits(*reference.launch, given);
    if (given.element) {
      scene.array_sizes[name] = "1";
    } else {
      scene.scalars[name] = given.type.is_floating() ? fmt::to_string(real_value(bits, given.type))
                                                     : std::to_string(argument_value(*reference.launch, given));
    }
  }
  return scene;
}

/// An attempt that is not told how much dynamic shared memory it has gets plenty.
Count shared_bytes_for(const Program& program, const Plan& reference) {
  constexpr Count plenty = Count{16} << 10;
  if (!dynamic_shared_element(program)) return 0;
  return reference.scene.shared_bytes.value_or(std::max(plenty, reference.launch->shared_bytes));
}

void take_own_launch(Scene& scene, const std::shared_ptr<const Program>& program, LaunchedBy launched_by,
                     Compiler& compiler) {
  const Plan one_thread =
      plan_launch(program, with_sizes(scene, {.block = Shape(), .grid = grid_of_numbers({})}), compiler);
  const std::optional<OwnLaunch> own = own_launch_of(*program, *one_thread.launch, compiler);
  if (own && own->grid && (own->follows_data || launched_by == LaunchedBy::student)) {
    scene.block = own->block;
    scene.grid = grid_of_numbers(*own->grid);
    if (own->shared_bytes) scene.shared_bytes = own->shared_bytes;
  } else if (launched_by == LaunchedBy::student) {
    throw host_launches_of(*program).empty()
        ? Error("The launch is part of this exercise, and the source has no {}<<<grid, block>>>(…).", program->name)
        : Error(
              "The launch of {} cannot be worked out. Make its block and grid of constants and of the sizes that "
              "the kernel is passed, with no loop.",
              program->name);
  }
}

void take_data(Array& own, const Array& given, bool is_cleared) {
  Array taken = given;
  taken.name = own.name;
  taken.region = own.region;
  taken.element = own.element;
  if (is_cleared && !taken.unset.empty()) {
    taken.unset = {};
    taken.initial = {};
  }
  if (own.space == record::Space::constant) taken.shape = own.shape;
  own = std::move(taken);
}

}  // namespace

Plan plan_attempt(const std::shared_ptr<const Program>& program, const Scene& attempt, Compiler& compiler,
                  const std::stop_token& stop) {
  if (!attempt.scalars.empty() || !attempt.array_sizes.empty() || !attempt.fills.empty())
    throw Error("An exercise gives the kernel its arguments and its data, so they cannot be chosen.");
  const Exercise& exercise = *attempt.exercise;
  StoppableCompiler stoppable(compiler, stop);
  const Plan reference = plan_reference(exercise, attempt.data, compiler, stop);
  if (reference.refusal)
    throw Error(Blame::data, "The reference has no launch for this size. {}", reference.refusal->sentence());
  const std::vector<std::size_t> pairs = paired_parameters(*program, *reference.program, exercise.launched_by);
  Scene scene = with_arguments_of(reference, *program, pairs, attempt);
  scene.shared_bytes = attempt.shared_bytes.value_or(shared_bytes_for(*program, reference));
  if (exercise.launched_by != LaunchedBy::exercise) take_own_launch(scene, program, exercise.launched_by, stoppable);
  Plan plan = plan_launch(program, scene, compiler, stop);
  plan.scene = attempt;
  plan.scene.block = scene.block;
  plan.scene.grid = scene.grid;
  if (plan.refusal) return plan;

  Launch launch = *plan.launch;
  Reference held{reference.program, reference.launch, paired_constants(launch, *reference.launch), exercise.tolerance,
                 exercise.results};
  for (std::size_t i = 0; i < pairs.size(); ++i) {
    const std::optional<std::size_t> own = launch.array_named(program->parameters[i].name);
    const std::optional<std::size_t> given =
        reference.launch->array_named(reference.program->parameters[pairs[i]].name);
    if (program->parameters[i].element && own && given) held.arrays[*own] = *given;
  }
  // Without a set launch, a program may count on its own cudaMemset.
  const bool is_cleared = exercise.launched_by == LaunchedBy::either &&
                          std::ranges::any_of(std::array{"cudaMemset", "cudaMemsetAsync"}, [&](const char* call) {
                            return program->syntax->has_token(program->syntax->whole(), call);
                          });
  for (const auto& [own, given] : held.arrays)
    take_data(launch.arrays[own], reference.launch->arrays[given], is_cleared);
  require_within_limits(launch);
  launch.max_steps = attempt.max_steps == default_max_steps ? reference.launch->max_steps : attempt.max_steps;
  launch.trusts_bounded_loops = false;
  launch.reference = std::move(held);
  plan.launch = std::make_shared<const Launch>(std::move(launch));
  return plan;
}

std::vector<std::string> kernels_for_exercise(const Scene& attempt, Compiler& compiler, const std::stop_token& stop) {
  constexpr std::size_t most_kernels = 8;
  const std::shared_ptr<const Program> reference = reference_program(*attempt.exercise, compiler, stop);
  std::vector<std::string> names;
  try {
    compiler.compile(attempt.source, "", stop);
    return {""};
  } catch (const NoSuchKernel& several) {
    names = several.kernels;
  }
  const auto is_namesake = [&](const std::string& name) { return bare_name(name) == bare_name(reference->name); };
  if (std::ranges::any_of(names, is_namesake)) std::erase_if(names, std::not_fn(is_namesake));
  names.resize(std::min(names.size(), most_kernels));
  std::vector<std::string> fitting;
  std::exception_ptr first_failure;
  for (const std::string& name : names) {
    try {
      paired_parameters(*compiler.compile(attempt.source, name, stop), *reference, attempt.exercise->launched_by);
      fitting.push_back(name);
    } catch (const Error&) {
      if (!first_failure) first_failure = std::current_exception();
    }
  }
  if (fitting.empty()) std::rethrow_exception(first_failure);
  return fitting;
}

}  // namespace gridscope
