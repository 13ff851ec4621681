#include "app/marking/answer_key.hpp"

#include "app/analysis/results/costs.hpp"
#include "app/base/words.hpp"
#include "app/launch/exercise/reference_plan.hpp"
#include "app/launch/guess/usual_values.hpp"
#include "app/pipeline/trials/fair_choices.hpp"
#include "app/scene/edit/edits.hpp"

namespace gridscope {
namespace {

/// A launch of more threads would make marking slow.
constexpr Count most_marked_threads = Count{1} << 20;

void require_sound(const Exercise& exercise, const LaunchRun& run) {
  const Launch& launch = *run.trace.launch;
  const Findings& findings = run.report.findings;
  if (!findings.empty() && findings.front().severity == Severity::error)
    throw Error("The reference has an error at {}. {}", size_text(launch.data), findings.front().message);
  bool has_result = false;
  for (const Parameter& each : run.trace.program->parameters) {
    const std::optional<std::size_t> position = each.element ? launch.array_named(each.name) : std::nullopt;
    if (!position) continue;
    const Array& array = launch.arrays[*position];
    const ArrayCounts& counts = run.report.counts.arrays[*position];
    has_result = has_result || counts.written.count > 0;
    if (counts.read > 0 && array.initial.empty() && array.element.number.kind == NumberType::Kind::untyped)
      throw Error("No data can be made up for {}, as the members of {} differ in type.", array.name,
                  array.element.name);
  }
  if (!has_result) throw Error("The reference writes none of its arrays, so it has no result to compare.");
  for (const std::string& name : exercise.results) {
    if (!launch.array_named(name))
      throw Error("The exercise lists '{}' as a result, and the reference has no such array.", name);
  }
  const Costs costs = costs_of(run.trace, run.report);
  for (const auto& [cost, most] : exercise.budgets) {
    if (costs.at(cost) > most)
      throw Error("The reference has {}, and its own budget is {}.", cost_text(cost, costs.at(cost)), most);
  }
}

}  // namespace

std::string size_text(const Shape& data) {
  return data.rank == 1 ? "n = " + grouped(data.size.x) : product_text(data.size, data.rank);
}

AnswerKey::AnswerKey(SharedExercise exercise, Compiler& compiler, const std::stop_token& stop)
    : exercise_(std::move(exercise)), compiler_(compiler) {
  const Shape& data = exercise_->reference.data;
  const auto own = std::make_shared<const LaunchRun>(run_reference(data, stop));
  require_sound(*exercise_, *own);
  expected_[data.size.parts()] = own;
  for (const Finding& finding : own->report.findings) usual_findings_.insert(finding.kind);

  const Plan plan = plan_reference(*exercise_, data, compiler, stop);
  Trials trials(plan, compiler, stop);
  tile_ = tile_of(plan.scene, trials);
  const auto size_along = [&](int axis) { return size_parameter(*plan.program, *plan.launch, axis); };
  const bool has_one_size =
      data.size.x == data.size.y && (!size_along(0) || !size_along(1) || size_along(0) == size_along(1));
  is_square_ = data.rank > 1 && (exercise_->square || has_one_size);
  if (is_numbers(plan.scene.grid)) {
    const Dim3& grid = plan.launch->grid.size;
    covered_ =
        data.rank == 1 ? Dim3{plan.launch->threads()} : Dim3{grid.x * tile_.x, grid.y * tile_.y, grid.z * tile_.z};
  }
  for (const Shape& size : exercise_->sizes) {
    if (!expected_at(size, stop))
      throw Error("The exercise lists the size {}, and the reference is wrong there.", size_text(size));
  }
}

LaunchRun AnswerKey::run_reference(const Shape& data, const std::stop_token& stop) {
  const Plan plan = plan_reference(*exercise_, data, compiler_, stop);
  if (plan.refusal) throw Error("The reference cannot be launched. {}", plan.refusal->sentence());
  if (plan.launch->threads() > most_marked_threads)
    throw Error("The reference has {}, and an exercise may have {}.", counted(plan.launch->threads(), "thread"),
                grouped(most_marked_threads));
  LaunchRun run = runner_.run_briefly(plan, {.stop = stop, .count_accesses = true});
  if (stop.stop_requested()) throw Cancelled();
  return run;
}

std::shared_ptr<const LaunchRun> AnswerKey::expected_at(const Shape& data, const std::stop_token& stop) {
  const std::scoped_lock lock(mutex_);
  if (const auto known = expected_.find(data.size.parts()); known != expected_.end()) return known->second;
  const auto rules_out = [&](const Finding& each) {
    return (each.severity != Severity::note || each.kind == FindingKind::unread) &&
           each.kind != FindingKind::barrier_divergence && !usual_findings_.contains(each.kind);
  };
  std::shared_ptr<const LaunchRun> expected;
  try {
    expected = std::make_shared<const LaunchRun>(run_reference(data, stop));
    // With nothing to do, a right formula may give a grid of no blocks.
    const auto is_written = [](const ArrayCounts& each) { return each.written.count > 0; };
    if (std::ranges::none_of(expected->report.counts.arrays, is_written) ||
        !subjects_of(expected->report.findings, Severity::error).empty() ||
        std::ranges::any_of(expected->report.findings, rules_out))
      expected.reset();
  } catch (const Error&) {
    expected.reset();
  }
  return expected_[data.size.parts()] = expected;
}

std::vector<Dim3> AnswerKey::awkward_sizes(const Dim3& tile) const {
  const int rank = exercise_->reference.data.rank;
  const auto [x, y, z] = tile;
  if (rank == 1) return {{1}, {2}, {3}, {7}, {x - 1}, {x}, {x + 1}, {2 * x}, {2 * x + 3}, {4 * x}, {5 * x - 1}};
  std::vector<Dim3> sizes = {{1, 1, 1},
                             {3, 2, 4},
                             {2, 5, 3},
                             {x - 1, y + 1, z},
                             {x + 1, y - 1, z + 1},
                             {x, y, z},
                             {x + 1, y + 1, z - 1},
                             {2 * x + 3, y + 1, z + 1},
                             {x + 2, 2 * y + 3, 2 * z + 1},
                             {2 * x, 2 * y, 2 * z},
                             {2 * x, y, z},
                             {x, 2 * y, z}};
  // A line of threads may run down the data too.
  if (rank == 2 && y == 1 && !is_square_) sizes.insert(sizes.end(), {{3, x - 1}, {2, x + 1}, {3, 2 * x + 3}});
  for (Dim3& size : sizes) size = {size.x, is_square_ ? size.x : size.y, rank == 2 ? 1 : is_square_ ? size.x : size.z};
  return sizes;
}

std::vector<MarkedSize> AnswerKey::sizes_for(const Dim3& block, const std::stop_token& stop) {
  const Exercise& exercise = *exercise_;
  const Shape& own = exercise.reference.data;
  std::vector<MarkedSize> sizes = {{own}};
  for (const Shape& size : exercise.sizes) sizes.push_back({size});
  std::vector<Dim3> awkward = awkward_sizes(tile_);
  std::ranges::copy(awkward_sizes(own.rank == 1 ? Dim3{block.volume()} : block), std::back_inserter(awkward));
  // No single block can cover this.
  if (exercise.launched_by != LaunchedBy::exercise && own.rank < axes)
    awkward.push_back(own.rank == 1 ? Dim3{1031} : Dim3{35, is_square_ ? 35 : 33});
  for (const Dim3& size : has_open_sizes() ? awkward : std::vector<Dim3>()) {
    const bool is_covered = !covered_ || covered_->contains({size.x - 1, size.y - 1, size.z - 1});
    if (size.volume() > 0 && (is_covered || exercise.past_grid)) sizes.push_back({{size, own.rank}});
  }
  for (const Count times : exercise.past_grid ? std::vector<Count>{1, 3} : std::vector<Count>()) {
    MarkedSize size{{{}, own.rank}, covered_ ? std::nullopt : std::optional(Shape{{}, own.rank})};
    for (int axis = 0; axis < own.rank; ++axis) {
      if (size.grid) size.grid->size[axis] = 2;
      size.data.size[axis] = times * (covered_ ? (*covered_)[axis] : 2 * tile_[axis]) + times + (is_square_ ? 0 : axis);
    }
    sizes.push_back(size);
  }
  std::ranges::sort(sizes, {}, [](const MarkedSize& each) {
    return std::tuple(each.data.size.volume(), each.data.size.parts(), each.grid.has_value());
  });
  sizes.erase(std::ranges::unique(sizes).begin(), sizes.end());
  std::erase_if(sizes, [&](const MarkedSize& each) { return !expected_at(each.data, stop); });
  return sizes;
}

}  // namespace gridscope
