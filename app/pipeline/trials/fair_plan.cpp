#include "app/pipeline/trials/fair_plan.hpp"

#include "app/base/words.hpp"
#include "app/launch/guess/argument_roles.hpp"
#include "app/launch/guess/open_sizes.hpp"
#include "app/launch/guess/usual_values.hpp"
#include "app/launch/own_data.hpp"
#include "app/pipeline/trials/array_sizes.hpp"
#include "app/pipeline/trials/fair_choices.hpp"
#include "app/pipeline/trials/read_launch.hpp"
#include "app/scene/edit/edits.hpp"
#include "app/scene/edit/fills.hpp"

namespace gridscope {
namespace {

/// Fewer errors are better, and then fewer warnings.
auto badness_of(const CheckedLaunch& trial) {
  return std::pair(subjects_of(trial.findings, Severity::error).size(),
                   subjects_of(trial.findings, Severity::warning).size());
}

/// Says whether each condition of the kernel goes every way in `other` that it goes in `first`.
bool takes_all_ways(const CheckedLaunch& other, const CheckedLaunch& first) {
  if (!other.run || !first.run) return false;
  return std::ranges::equal(first.run->trace.summary->tallies, other.run->trace.summary->tallies,
                            [](const auto& a, const auto& b) { return a.evaluations[1] == 0 || b.evaluations[1] > 0; });
}

/// A launch that no longer reads an input, as when its loop makes no turn, avoids a mistake by doing nothing.
bool reads_all_inputs(const CheckedLaunch& other, const CheckedLaunch& first) {
  return other.run && first.run &&
         std::ranges::equal(first.run->report.counts.arrays, other.run->report.counts.arrays,
                            [](const ArrayCounts& a, const ArrayCounts& b) { return a.read == 0 || b.read > 0; });
}

class Search {
 public:
  Search(Scene asked, const Plan& first, Compiler& compiler, const std::stop_token& stop)
      : asked_(std::move(asked)), scene_(first.scene), trials_(first, compiler, stop) {
    scene_.open_arguments = false;
    guess_by_use(first, scene_.guesses);
    if (!asked_.open_data || !asked_.open_block || !is_rounded_up(asked_.grid)) return;
    Plan guessed = first;
    guessed.scene = scene_;
    if (const Shape block = read_block(guessed, trials_); block != scene_.block) {
      Scene scene = asked_;
      scene.block = block;
      scene.open_block = scene.open_arguments = false;
      scene.guesses = scene_.guesses;
      scene_ = with_tile_chosen(std::move(scene), *first.program, compiler);
    } else if (std::optional<ReadLaunch> read = read_launch(guessed, trials_)) {
      scene_ = std::move(read->scene);
      is_read_ = true;
      asked_.open_data = !read->has_size;
    }
  }

  Scene run() && {
    // The trials of a large launch are made on a small one like it.
    const Shape data = scene_.data;
    const bool is_large =
        !asked_.open_data && !is_read_ && data.size.volume() > Count{1} << 14 && !is_numbers(scene_.grid);
    if (is_large) scene_.data = small_data_like(data, tile_of(scene_, trials_));
    if (is_large) asked_.data = scene_.data;
    shorten_long_loops();
    if (std::optional<CheckedLaunch> best = best_choice()) {
      scene_ = best->plan.scene;
      scene_.guesses.doubts = doubts_;
      doubt_missing_padding(*best);
      doubt_what_the_host_decides(*best);
      if (!has_mistake(best->findings) && asked_.open_data) tell_sizes_apart(best->plan);
      if (!has_mistake(best->findings)) try_repeated_values(*best);
    }
    if (is_large) scene_.data = data;
    return marked(scene_);
  }

 private:
  Scene marked(Scene scene) const {
    if (asked_.open_data || is_read_) scene.guesses.data = scene.data;
    if (asked_.open_block) scene.guesses.block = scene.block;
    if (is_rounded_up(asked_.grid) && !is_rounded_up(scene.grid)) scene.guesses.grid = scene.grid;
    return scene;
  }

  /// A thread that loops over all of the data makes a launch slow, and its picture too large to read.
  void shorten_long_loops() {
    constexpr Count long_loop = 512;
    const Program& program = trials_.program();
    if (!asked_.open_data || scene_.data.rank > 1 || !program.code.has_loops() || scene_.guesses.from_host) return;
    const std::optional<CheckedLaunch> large = trials_.run(scene_, long_loop);
    if (!large || !has(large->findings, FindingKind::step_limit) || (program.parts_read & any_block_idx) == 0) return;
    Scene small = scene_;
    if (asked_.open_block && !program.host_block && !large->plan.launch->has_shared_memory() &&
        is_rounded_up(small.grid))
      small.block = {{16}};
    small.data = {{40}};
    if (const std::optional<CheckedLaunch> trial = trials_.run(small);
        trial && !has(trial->findings, FindingKind::step_limit) && size_parameter(program, *trial->plan.launch, 0))
      scene_ = small;
  }

  Scene with_arrays_sized(Scene scene, std::set<std::string>* misfits = nullptr) {
    if (scene.guesses.from_host) return scene;
    ArraySizes sizes = array_sizes_of(scene, tile_of(scene, trials_), trials_);
    scene.guesses.array_sizes.merge(sizes.products);
    scene.guesses.shared_bytes = sizes.shared_bytes;
    if (misfits != nullptr) *misfits = std::move(sizes.misfits);
    return scene;
  }

  /// Arrays are sized only for a launch that may be taken, as that costs two more trials.
  std::optional<CheckedLaunch> trial_of(const Scene& scene, bool is_first) {
    std::optional<CheckedLaunch> trial = trials_.run(marked(scene));
    if (!trial || !trial->run || (!is_first && badness_of(*trial).first > 0)) return trial;
    const auto is_about_size = [](const Finding& each) {
      return each.kind == FindingKind::assumed_size || each.kind == FindingKind::illegal_access;
    };
    const bool has_spare = std::ranges::any_of(trial->run->report.counts.arrays, [](const ArrayCounts& each) {
      return each.touched() && each.untouched.count > 0;
    });
    if (!has_spare && std::ranges::none_of(trial->findings, is_about_size)) return trial;
    const Scene sized = with_arrays_sized(scene);
    std::optional<CheckedLaunch> again = sized == scene ? std::nullopt : trials_.run(marked(sized));
    return again && again->run ? again : trial;
  }

  std::optional<CheckedLaunch> best_choice() {
    constexpr int most_endless = 6;
    std::optional<CheckedLaunch> first = trial_of(scene_, true);
    if (!first || !first->run || !has_mistake(first->findings)) return first;
    Plan start = first->plan;
    start.scene = scene_;
    Scene open = asked_;
    open.open_block = open.open_block && !is_read_;
    CheckedLaunch best = *first;
    std::vector<std::pair<std::string, std::set<std::string>>> errors;
    int endless = 0;
    for (const FairChoice& choice : fair_choices(open, start, trials_)) {
      std::optional<CheckedLaunch> trial = trial_of(choice.scene, false);
      if (!trial || !reads_all_inputs(*trial, *first) || (choice.changes_arguments && !takes_all_ways(*trial, *first)))
        continue;
      if (!has_mistake(trial->findings)) return trial;
      const bool was_cut_short = has(trial->findings, FindingKind::step_limit);
      if (was_cut_short && ++endless > most_endless) break;
      // Other sizes may just take longer than a trial has, and then no error is shown to stay.
      if (was_cut_short && choice.changes_arguments) continue;
      errors.emplace_back(choice.text, subjects_of(trial->findings, Severity::error));
      // Another launch is shown only if it is free of errors.
      if (badness_of(*trial).first == 0 && badness_of(*trial) < badness_of(best)) best = std::move(*trial);
    }
    for (const std::string& subject : subjects_of(best.findings, Severity::error)) {
      const auto avoids =
          std::ranges::find_if(errors, [&](const auto& each) { return !each.second.contains(subject); });
      if (avoids != errors.end()) doubts_[subject] = fmt::format("The kernel may be meant for {}.", avoids->first);
    }
    return best;
  }

  /// A kernel that is told no size may be passed a pointer into an array that has room on both sides.
  void doubt_missing_padding(const CheckedLaunch& best) {
    const Program& program = trials_.program();
    if (!best.run || program.bounds_global_index() || size_parameter(program, *best.plan.launch, 0)) return;
    for (const Array& array : best.plan.launch->arrays) {
      const record::Fault& fault = best.run->trace.summary->faults[array.region];
      const Count lowest = array.element_at(~fault.lowest_address_inverted);
      const bool only_reads = fault.threads > 0 && fault.access == static_cast<std::uint64_t>(record::Access::read);
      if (array.guessed && array.space == record::Space::global && only_reads && lowest < 0 &&
          lowest >= -best.plan.launch->block_size())
        scene_.guesses.doubts[array.name] =
            fmt::format("Does the host leave {} ahead of {}?", counted(-lowest, "element"), array.name);
    }
  }

  void doubt_what_the_host_decides(const CheckedLaunch& best) {
    const Program& program = trials_.program();
    const Launch& launch = *best.plan.launch;
    const std::vector<std::optional<Count>> usual = usual_values(program, launch);
    bool has_unknown = false;
    for (std::size_t i = 0; i < usual.size(); ++i) {
      const Parameter& each = program.parameters[i];
      has_unknown |= !each.element && each.type.is_integer() && !usual[i] && !scene_.scalars.contains(each.name) &&
                     moves_index(program, each);
    }
    const bool checks = program.bounds_global_index();
    const std::set<std::string> errors = subjects_of(best.findings, Severity::error);
    for (const Finding& finding : asked_.open_data ? best.findings : Findings()) {
      const std::optional<std::size_t> array = launch.array_named(finding.array);
      if (!array || !launch.arrays[*array].guessed || finding.severity == Severity::note) continue;
      if (finding.kind == FindingKind::illegal_access && has_unknown && !checks)
        scene_.guesses.doubts[finding.array] =
            "The kernel checks no index, so it needs a grid that suits its arguments.";
      if (finding.kind == FindingKind::uncovered && is_read_ && !errors.contains(finding.array))
        scene_.guesses.doubts[finding.array] = "The host's grid may be meant for another size.";
    }
  }

  /// Only where M, K and N differ does the wrong one show as the length of a row.
  void tell_sizes_apart(const Plan& plan) {
    const Program& program = *plan.program;
    const std::vector<std::size_t> further = further_sizes(program, *plan.launch);
    const auto is_integer = [](const Parameter& each) { return !each.element && each.type.is_integer(); };
    if (scene_.data.rank != 2 || further.size() != 1 || scene_.guesses.from_host ||
        std::ranges::count_if(program.parameters, is_integer) > axes)
      return;
    const std::string& name = program.parameters[further.front()].name;
    const std::optional<std::size_t> x = size_parameter(program, *plan.launch, 0);
    const std::optional<std::size_t> y = size_parameter(program, *plan.launch, 1);
    if (scene_.scalars.contains(name) || x == further.front() || y == further.front()) return;
    const Dim3 tile = tile_of(scene_, trials_);
    const Count step = std::max(tile.x, tile.y);
    Scene apart = scene_;
    apart.guesses.array_sizes.clear();
    std::set<std::string> always;
    Scene square = apart;
    square.data.size.x = square.data.size.y;
    with_arrays_sized(square, &always);
    if (x && x != y && apart.data.size.x == apart.data.size.y) apart.data.size.x += step;
    const Count side = std::min(apart.data.size.x, apart.data.size.y);
    const Count own = side > step ? side - step : std::max(apart.data.size.x, apart.data.size.y) + step;
    apart.guesses.scalars[name] = std::to_string(own < 4 ? std::max(apart.data.size.x, apart.data.size.y) + step : own);
    std::set<std::string> misfits;
    apart = with_arrays_sized(apart, &misfits);
    const std::optional<CheckedLaunch> trial = trials_.run(marked(apart));
    if (!trial || !trial->run) return;
    const std::string equal = x ? fmt::format("{} and {}", name, program.parameters[*x].name) : "its sizes";
    for (const std::string& subject : subjects_of(trial->findings, Severity::warning))
      apart.guesses.doubts[subject] = fmt::format("Right only when {} are equal.", equal);
    for (const std::string& array : misfits) {
      if (!always.contains(array) && !apart.guesses.doubts.contains(array))
        apart.guesses.remarks[array] = fmt::format(
            "{0} is indexed as if two sizes were equal. With different ones, the part of {0} that threads reach is no "
            "product of them. Is the length of its rows wrong?",
            array);
    }
    scene_ = std::move(apart);
  }

  /// The usual contents have no value twice, so threads that go by them never meet.
  void try_repeated_values(const CheckedLaunch& best) {
    const Program& program = trials_.program();
    Scene repeated = scene_;
    std::vector<std::string> names;
    for (const std::size_t each : program.index_arrays) {
      const std::string& name = program.parameters[each].name;
      if (!scene_.fills.contains(name) && repeated.guesses.fills.try_emplace(name, "random:0:9").second)
        names.push_back(name);
    }
    const std::optional<CheckedLaunch> trial =
        names.empty() || !best.run ? std::nullopt : trials_.run(marked(repeated));
    for (const Finding& finding : trial ? trial->findings : Findings()) {
      if (finding.kind == FindingKind::race && finding.severity == Severity::error && !finding.remedies.empty())
        scene_.guesses.remarks[finding.array] =
            fmt::format("Right only when {} has no value twice. Otherwise threads race on {}. {}", listed(names, "or"),
                        finding.array, finding.cause);
    }
  }

  Scene asked_;
  Scene scene_;
  Trials trials_;
  std::map<std::string, std::string> doubts_;
  /// The host code's text gave the grid.
  bool is_read_ = false;
};

}  // namespace

Plan plan_fairly(const Scene& asked, Compiler& compiler, const std::stop_token& stop) {
  if (!asked.is_open()) return plan_launch(asked, compiler, stop);
  const std::shared_ptr<const Program> program =
      compiler.compile(source_to_run(asked, compiler, stop), asked.kernel, stop);
  Scene open = sized_by_own_data(asked, *program);
  if (!open.is_open()) return plan_launch(program, open, compiler, stop);
  if (open.guesses.grid == open.grid && open.open_block) open.grid = {.rank = open.grid.rank};
  open.guesses = {};
  // The trials change the sizes, which the user's own data cannot follow.
  std::erase_if(open.fills, [&](const auto& fill) { return !open.capture && is_own_data(fill.second); });
  Plan first = plan_launch(program, open, compiler, stop);
  first.scene.open_arguments = false;
  const bool is_settled = first.refusal || first.is_captured();
  if (is_settled && open.fills == asked.fills) return first;
  Scene chosen = is_settled ? first.scene : Search(open, first, compiler, stop).run();
  chosen.fills = asked.fills;
  return plan_launch(program, chosen, compiler, stop);
}

}  // namespace gridscope
