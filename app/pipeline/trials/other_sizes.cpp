#include "app/pipeline/trials/other_sizes.hpp"

#include <ranges>

#include "app/base/words.hpp"
#include "app/pipeline/trials/size_family.hpp"
#include "app/pipeline/trials/size_rules.hpp"

namespace gridscope {
namespace {

/// Data below this size is no use of a GPU, so a launch that fails only there is not worth a note.
constexpr Count smallest_real_size = 4;

class SizeSearch {
 public:
  SizeSearch(const Plan& plan, const Report& report, SizeFamily family, Trials& trials)
      : own_(plan.scene.data), family_(std::move(family)), trials_(trials) {
    constexpr Count most_work = Count{1} << 20;
    is_cheap_ = plan.launch->threads() + report.counts.evaluations <= most_work;
    for (std::size_t i = 0; i < plan.launch->arrays.size(); ++i) {
      if (report.counts.arrays[i].unwritten.count > 0) gapped_.insert(plan.launch->arrays[i].name);
      const Array& array = plan.launch->arrays[i];
      const Group& untouched = report.counts.arrays[i].untouched;
      if (array.guessed && untouched.count > array.elements() / 2 && untouched.last + 1 == array.elements())
        unsized_.insert(array.name);
    }
    const bool is_square = family_.is_square && own_.rank > 1;
    if (is_square) family_.tile.x = std::max({family_.tile.x, family_.tile.y, family_.tile.z});
    free_axes_ = is_square ? 1 : own_.rank;
  }

  std::optional<Finding> run() && {
    if (!is_right_on_made_up_data()) return std::nullopt;
    if (free_axes_ == 2) {
      const Count side = std::max(family_.tile.x, family_.tile.y);
      const bool unequal_fail = is_right({2 * side, side}) == false || is_right({side, 2 * side}) == false;
      if (unequal_fail && is_right({side, side}) == true && is_right({2 * side, 2 * side}) == true)
        return note(fmt::format("Right only when {} and {} are equal", family_.names[0], family_.names[1]));
    }
    std::vector<std::string> rules;
    bool has_failure = false;
    for (int axis = 0; axis < free_axes_; ++axis) {
      const SizeResults results = results_along(axis);
      const auto has_real = [&](bool right) {
        return std::ranges::any_of(
            results, [&](const auto& each) { return each.first >= smallest_real_size && each.second == right; });
      };
      // With no size that is right, the trials say more about gridscope's stand-in data than about the code.
      if (!has_real(false) || !has_real(true)) continue;
      has_failure = true;
      std::optional<std::string> rule = rule_for(results);
      if (!rule) rule = rule_for({results.lower_bound(smallest_real_size), results.end()});
      if (rule) rules.push_back(fmt::format("{} is {}", family_.names[axis], *rule));
    }
    if (!has_failure) return std::nullopt;
    return note(rules.empty() ? "" : "Right only when " + listed(rules));
  }

 private:
  struct Failure {
    Scene scene;
    Finding finding;
  };

  Dim3 size_with(int axis, Count value) const {
    Dim3 size;
    for (int each = 0; each < own_.rank; ++each) {
      // A fixed grid is right only near the program's own size.
      const Count other =
          is_cheap_ && own_.size[each] <= 4 * family_.tile[each] ? own_.size[each] : 2 * family_.tile[each];
      size[each] = each == axis || free_axes_ < own_.rank ? value : other;
    }
    return size;
  }

  /// Trials have made-up data in place of the program's. What that alone brings about says nothing about sizes.
  bool is_right_on_made_up_data() {
    std::optional<Scene> scene = is_cheap_ ? family_.at(own_.size, trials_) : std::nullopt;
    if (!scene || !std::exchange(scene->capture, std::nullopt)) return true;
    const std::optional<CheckedLaunch> trial = trials_.run(*scene);
    for (const Finding& finding : trial ? trial->findings : Findings()) {
      if (finding.kind == FindingKind::uncovered) gapped_.insert(finding.array);
    }
    return !trial || subjects_of(trial->findings, Severity::error).empty();
  }

  /// A grid that is too small leaves out the last element, also where the gap looks intended.
  bool is_short(const Finding& gap, const CheckedLaunch& trial) const {
    const std::optional<std::size_t> array = trial.plan.launch->array_named(gap.array);
    return array && trial.run && !gapped_.contains(gap.array) &&
           trial.run->report.counts.arrays[*array].unwritten.last + 1 == trial.plan.launch->arrays[*array].elements();
  }

  /// Returns nothing for a size that is ruled out, or that could not be tried.
  std::optional<bool> is_right(const Dim3& size) {
    if (size == own_.size) return true;
    const auto [known, is_new] = results_.try_emplace(size.parts());
    const std::optional<Scene> scene = is_new ? family_.at(size, trials_) : std::nullopt;
    const std::optional<CheckedLaunch> trial = scene ? trials_.run(*scene) : std::nullopt;
    if (!trial || has(trial->findings, FindingKind::assertion) || has(trial->findings, FindingKind::step_limit))
      return known->second;
    const auto failure = std::ranges::find_if(trial->findings, [&](const Finding& each) {
      if (unsized_.contains(each.array) ||
          (each.kind == FindingKind::illegal_access && family_.may_be_padded(each.array)))
        return false;
      return each.kind == FindingKind::uncovered
                 ? is_short(each, *trial)
                 : each.severity == Severity::error || each.kind == FindingKind::assumed_size;
    });
    if (failure != trial->findings.end()) failures_.push_back({trial->plan.scene, *failure});
    return known->second = failure == trial->findings.end();
  }

  SizeResults results_along(int axis) {
    const Count tile = family_.tile[axis];
    const Count own = own_.size[axis];
    SizeResults results;
    const auto try_size = [&](Count value) {
      if (const std::optional<bool> right = value > 0 ? is_right(size_with(axis, value)) : std::nullopt)
        results[value] = *right;
    };
    std::vector<Count> telling = {tile - 1, tile + 1, 2 * tile + 1, 3 * tile};
    if (is_cheap_) telling.insert(telling.end(), {own + 1, own + tile});
    if (family_.block_follows_data()) telling.push_back(own_.rank == 1 ? max_block_size + 1 : 33);
    std::ranges::for_each(telling, try_size);
    if (std::ranges::all_of(results, [](const auto& each) { return each.second; })) return results;
    for (Count power = 1; power < tile; power *= 2) try_size(power);
    for (const Count value : {Count{3}, Count{5}, Count{6}, tile, 2 * tile, 4 * tile, own}) {
      if (value != own || is_cheap_) try_size(value);
    }
    // Where all sizes up to some limit are right, or all from one on, that limit is found exactly.
    for (bool narrows = true; narrows;) {
      const auto differs = [](const auto& a, const auto& b) { return a.second != b.second; };
      const auto edge = std::ranges::adjacent_find(results, differs);
      if (edge == results.end() || std::adjacent_find(std::next(edge), results.end(), differs) != results.end()) break;
      const std::size_t before = results.size();
      try_size(std::midpoint(edge->first, std::next(edge)->first));
      narrows = results.size() > before;
    }
    return results;
  }

  std::string text_for(const Dim3& size) const {
    std::vector<std::string> parts;
    parts.reserve(free_axes_);
    for (int axis = 0; axis < free_axes_; ++axis)
      parts.push_back(fmt::format("{} = {}", family_.names[axis], grouped(size[axis])));
    return listed(parts);
  }

  Finding note(const std::string& rule) {
    std::ranges::stable_sort(failures_, {}, [](const Failure& each) { return each.scene.data.size.volume(); });
    const Failure& smallest = failures_.front();
    // One element, or a launch that is refused, makes a poor picture.
    const auto telling = std::ranges::find_if(failures_, [&](const Failure& each) {
      return each.finding.kind != FindingKind::invalid_launch && each.scene.data.size.x > family_.tile.x;
    });
    Finding finding{.kind = FindingKind::other_sizes, .line = smallest.finding.line, .array = smallest.finding.array};
    finding.message = (rule.empty() ? "Wrong when " + text_for(smallest.scene.data.size) : rule) + ".";
    const auto describe = [&](const Failure& failure, std::string_view start) {
      const std::string size = text_for(failure.scene.data.size);
      const Finding& found = failure.finding;
      const std::string what = found.kind == FindingKind::assumed_size ? "threads go past the end of " + found.array
                                                                       : found.first_sentence();
      finding.message += fmt::format(" {} {}: {}.", start, size, what);
      if (!failure.finding.cause.empty()) finding.cause = failure.finding.cause;
      finding.answers.push_back({"Show " + size, [shown = failure.scene](Scene& scene) { scene = shown; }});
    };
    describe(smallest, "The smallest size that fails is");
    if (telling != failures_.end() && &*telling != &smallest) describe(*telling, "With");
    return finding;
  }

  Shape own_;
  SizeFamily family_;
  Trials& trials_;
  /// The sizes near the launch's own are small enough to try.
  bool is_cheap_ = false;
  int free_axes_ = 1;
  /// The launch leaves part of these arrays unwritten at its own size too.
  std::set<std::string> gapped_;
  /// These arrays were guessed to be as long as the data, and their use shows that they are not.
  std::set<std::string> unsized_;
  std::map<std::array<Count, axes>, std::optional<bool>> results_;
  std::vector<Failure> failures_;
};

}  // namespace

std::optional<Finding> find_other_sizes(const Plan& plan, const Report& report, Compiler& compiler,
                                        const std::stop_token& stop) {
  const bool is_qualified = std::ranges::any_of(report.findings, qualifies_verdict, &Finding::kind);
  if (has_mistake(report.findings) || is_qualified ||
      (!plan.is_captured() && !(plan.scene.is_assumed() && plan.scene.guesses.data)))
    return std::nullopt;
  Trials trials(plan, compiler, stop);
  std::optional<SizeFamily> family = SizeFamily::of(plan, trials);
  return family ? SizeSearch(plan, report, std::move(*family), trials).run() : std::nullopt;
}

bool add_other_sizes(const Plan& plan, LaunchRun& run, Compiler& compiler, const std::stop_token& stop) {
  if (run.report.other_sizes) return false;
  run.report.other_sizes = find_other_sizes(plan, run.report, compiler, stop);
  if (run.report.other_sizes) conclude(run.trace, run.report);
  return run.report.other_sizes.has_value();
}

}  // namespace gridscope
