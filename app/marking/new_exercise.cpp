#include "app/marking/new_exercise.hpp"

#include <cmath>

#include "app/analysis/array_values.hpp"
#include "app/launch/arguments.hpp"
#include "app/launch/exercise/reference_plan.hpp"
#include "app/launch/guess/argument_roles.hpp"
#include "app/launch/guess/usual_values.hpp"
#include "app/marking/matrix_sides.hpp"
#include "app/pipeline/trials/fair_choices.hpp"
#include "app/pipeline/trials/fair_plan.hpp"
#include "app/pipeline/trials/read_launch.hpp"
#include "app/scene/edit/edits.hpp"
#include "app/scene/edit/source_edits.hpp"
#include "app/scene/sizes.hpp"

namespace gridscope {
namespace {

class ExerciseMaker {
 public:
  ExerciseMaker(const Plan& plan, Compiler& compiler, std::stop_token stop)
      : plan_(plan), exercise_{.reference = plan.scene}, compiler_(compiler), stop_(std::move(stop)) {}

  Exercise make() && {
    Scene& reference = exercise_.reference;
    reference.guesses.data = reference.guesses.block = std::nullopt;
    reference.guesses.grid.reset();
    exercise_.starter = starter_for(*plan_.program);
    exercise_.task = fmt::format("Write the kernel {}.", bare_name(plan_.program->name));
    free_the_size();
    give_rows_to_flat_data();
    settle_sides();
    const std::optional<LaunchRun> run = run_of(reference);
    if (!run) return std::move(exercise_);
    for (std::size_t i = 0; i < run->trace.launch->arrays.size(); ++i) choose_contents(*run, i);
    choose_scalars();
    keep_results_finite(*run);
    return std::move(exercise_);
  }

 private:
  /// Returns nothing if the scene has an error.
  std::optional<LaunchRun> run_of(const Scene& scene) {
    try {
      const Plan plan = plan_reference({.reference = scene}, scene.data, compiler_, stop_);
      if (plan.refusal) return std::nullopt;
      LaunchRun run = runner_.run_briefly(plan, {.stop = stop_});
      if (stop_.stop_requested()) throw Cancelled();
      return subjects_of(run.report.findings, Severity::error).empty() ? std::optional(std::move(run)) : std::nullopt;
    } catch (const Error&) {
      return std::nullopt;
    }
  }

  /// Keeps the change if the reference has no new mistake with it.
  void try_change(const std::function<void(Scene&)>& change) {
    Scene changed = exercise_.reference;
    change(changed);
    const std::optional<LaunchRun> run = run_of(changed);
    const std::optional<LaunchRun> before =
        run && has_mistake(run->report.findings) ? run_of(exercise_.reference) : std::nullopt;
    if (run && (!before || has_mistake(before->report.findings))) exercise_.reference = std::move(changed);
  }

  /// The host code's grid may suit only its own size, and that size may be larger than marking needs.
  void free_the_size() {
    constexpr Count most_elements = Count{1} << 12;
    Trials trials(plan_, compiler_, stop_);
    const Scene& scene = plan_.scene;
    const Dim3 tile = tile_of(scene, trials);
    const bool has_blocks = (plan_.program->parts_read & any_block_idx) != 0;
    const bool fits_once = is_numbers(scene.grid) && plan_.launch->threads() >= scene.data.size.volume();
    if (has_blocks && (fits_once || (!is_numbers(scene.grid) && tile == scene.block.size)))
      try_change([](Scene& each) { each.grid = {.rank = each.data.rank}; });
    if (scene.data.size.volume() > most_elements && scene.datasets.empty())
      try_change([&](Scene& each) { each.data = small_data_like(each.data, tile); });
  }

  /// With one row, a kernel that forgets the height would pass.
  void give_rows_to_flat_data() {
    const auto takes = [&](Count size) {
      return std::ranges::any_of(plan_.program->parameters, [&](const Parameter& each) {
        return !each.element && size_named(each.name, {{2, 3}, 2}) == size &&
               !plan_.scene.guesses.scalars.contains(each.name);
      });
    };
    if (plan_.scene.data.rank > 1 || !takes(2) || !takes(3) || !is_rounded_up(exercise_.reference.grid)) return;
    try_change([](Scene& scene) {
      scene.data = {{13, 5}, 2};
      scene.grid = {{"(n-1)/block.x+1"}};
    });
  }

  void settle_sides() {
    const Program& program = *plan_.program;
    const auto uses_all = [&](const Scene& scene) {
      const std::optional<LaunchRun> run = run_of(scene);
      return run && std::ranges::all_of(program.parameters, [&](const Parameter& each) {
               const std::optional<std::size_t> array = run->trace.launch->array_named(each.name);
               return !array || run->report.counts.arrays[*array].untouched.count == 0;
             });
    };
    Scene& reference = exercise_.reference;
    if (std::optional<Scene> sided = with_matrix_sides(reference, program, uses_all)) {
      reference = std::move(*sided);
      return;
    }
    // A size that the reference never uses could be either side, and an attempt may use it.
    const auto is_unknown = [&](const Parameter& each) {
      return !each.element && each.type.is_integer() && !is_used(program, each) &&
             !reference.scalars.contains(each.name);
    };
    exercise_.square = reference.data.rank > 1 && reference.data.size.x == reference.data.size.y &&
                       std::ranges::any_of(program.parameters, is_unknown);
    const std::vector<std::size_t> further = further_sizes(program, *plan_.launch);
    if (exercise_.square || further.size() != 1 || reference.data.rank != 2 || reference.guesses.from_host) return;
    // A length that fills whole tiles hides a forgotten check.
    const std::string& name = program.parameters[further.front()].name;
    if (reference.guesses.scalars.contains(name) && as_count(reference.guesses.scalars.at(name)))
      try_change([&](Scene& scene) { scene.guesses.scalars[name] = third_size; });
  }

  void choose_contents(const LaunchRun& run, std::size_t position) {
    const Program& program = *plan_.program;
    const Array& array = run.trace.launch->arrays[position];
    const ArrayCounts& counts = run.report.counts.arrays[position];
    const std::size_t parameter =
        std::ranges::find(program.parameters, array.name, &Parameter::name) - program.parameters.begin();
    if (parameter == program.parameters.size() || exercise_.reference.fills.contains(array.name)) return;
    const NumberType number = array.element.number;
    if (counts.read == 0 && counts.written.count > 0 && counts.stored == counts.written.count) {
      try_change([&](Scene& scene) { scene.fills[array.name] = unset_memory; });
    } else if (array.fill.pattern == record::Pattern::permutation && !program.index_arrays.contains(parameter)) {
      const char* values = number.is_signed() ? "random:-99:99" : "random:0:255";
      try_change([&](Scene& scene) { scene.fills[array.name] = values; });
    }
  }

  /// A factor of 1 hides a forgotten product.
  void choose_scalars() {
    const Program& program = *plan_.program;
    double factor = 2.5;
    for (const Parameter& each : program.parameters) {
      if (each.element || !each.type.is_floating() || exercise_.reference.scalars.contains(each.name)) continue;
      try_change([&](Scene& scene) { scene.scalars[each.name] = fmt::to_string(factor); });
      factor += 1.25;
    }
  }

  bool has_finite_results(const Scene& scene) {
    const std::optional<LaunchRun> run = run_of(scene);
    for (std::size_t i = 0; run && i < run->trace.launch->arrays.size(); ++i) {
      if (run->report.counts.arrays[i].written.count == 0) continue;
      const Dataset values = values_of(run->trace, i, Moment::after);
      for (Count each = 0; each < values.numbers(); ++each) {
        if (!std::isfinite(values.value(each))) return false;
      }
    }
    return run.has_value();
  }

  /// A root, a logarithm or a quotient needs positive data.
  void keep_results_finite(const LaunchRun& run) {
    Scene positive = exercise_.reference;
    for (const Array& array : run.trace.launch->arrays) {
      if (array.users && array.fill.floating && array.fill.pattern == record::Pattern::random)
        positive.fills.try_emplace(array.name, "random:1:9");
    }
    if (!has_finite_results(exercise_.reference) && has_finite_results(positive))
      exercise_.reference = std::move(positive);
  }

  const Plan& plan_;
  Exercise exercise_;
  Compiler& compiler_;
  std::stop_token stop_;
  Runner runner_{EngineChoice::cpu};
};

}  // namespace

Exercise exercise_from(Scene scene, Compiler& compiler, const std::stop_token& stop) {
  if (!scene.guarded) replace_source(scene, source_to_run(scene, compiler, stop));
  // A program's own data has only one size.
  if (scene.capture) {
    Scene open = scene_of_new_source(scene, scene.source);
    open.title = scene.title;
    open.kernel = scene.kernel;
    scene = std::move(open);
  }
  const Plan plan = plan_fairly(scene, compiler, stop);
  if (plan.refusal) throw Error("The reference cannot be launched. {}", plan.refusal->sentence());
  return ExerciseMaker(plan, compiler, stop).make();
}

}  // namespace gridscope
