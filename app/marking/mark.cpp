#include "app/marking/mark.hpp"

#include <numeric>

#include "app/analysis/results/costs.hpp"
#include "app/analysis/results/result_comparison.hpp"
#include "app/base/words.hpp"
#include "app/launch/exercise/attempt_plan.hpp"
#include "app/marking/fair_launches.hpp"
#include "app/scene/edit/edits.hpp"
#include "app/trace/array_bytes.hpp"

namespace gridscope {
namespace {

std::string mistake_of(const Finding& finding) {
  switch (finding.kind) {
    case FindingKind::illegal_access: return "Reaches outside an array";
    case FindingKind::race: return "Has a race";
    case FindingKind::uninitialized_read: return "Uses a value that nothing has set";
    case FindingKind::step_limit: return "Does not end";
    case FindingKind::invalid_launch: return "Has a launch that CUDA refuses";
    default: return fmt::format("Has the error {}", finding.kind);
  }
}

Mark marked_by_finding(const Finding& finding) {
  const std::string line = finding.line > 0 ? fmt::format(", line {}", finding.line) : "";
  return failed_mark(
      mistake_of(finding),
      std::string(trimmed(fmt::format("{}{}: {} {}", finding.kind, line, finding.message, finding.cause))));
}

Mark marked_by_values(const Trace& attempt, const ResultComparison& comparison, const ComparedArray& pair) {
  const Array& given = comparison.reference.launch->arrays[pair.given];
  const Headline headline = results_headline(attempt, comparison);
  const bool is_unwritten = pair.unwritten == pair.wrong.total();
  Mark mark = failed_mark(!pair.is_result ? fmt::format("Changes the input {}", given.name)
                          : is_unwritten  ? fmt::format("Leaves elements of {} unwritten", given.name)
                                          : fmt::format("Gets wrong values in {}", given.name),
                          fmt::format("{}. {}", text_of(headline.title), headline.detail));
  const std::vector<std::byte> bytes = bytes_of(attempt, pair.own, {0, given.elements()}, Moment::after);
  mark.wrong_values = std::hash<std::string_view>()({reinterpret_cast<const char*>(bytes.data()), bytes.size()});
  return mark;
}

/// The views are in the order of `Cost`.
constexpr std::array views_of_costs = {ViewKind::tiles, ViewKind::memory, ViewKind::memory, ViewKind::warps};

class Marking {
 public:
  Marking(AnswerKey& key, Compiler& compiler, std::stop_token stop)
      : key_(key), compiler_(compiler), stop_(std::move(stop)) {}

  /// Returns the mark under one launch, and the share of the sizes that it passed.
  std::pair<Mark, double> under(const Scene& attempt) {
    const Plan first = plan_launch(attempt, compiler_, stop_);
    const std::vector<MarkedSize> sizes =
        key_.sizes_for(first.refusal ? attempt.exercise->reference.block.size : first.launch->block.size, stop_);
    Mark own;
    for (std::size_t i = 0; i < sizes.size(); ++i) {
      Scene scene = attempt;
      scene.data = sizes[i].data;
      if (const std::optional<Shape>& grid = sizes[i].grid) scene.grid = grid_of_numbers(*grid);
      Mark mark = at(scene);
      if (!mark.passed)
        return {smallest_failure(scene, std::move(mark)), real(static_cast<Count>(i)) / real(std::ssize(sizes))};
      if (scene == attempt) own = std::move(mark);
    }
    // A budget is looked at last, as it means nothing for a kernel that is wrong.
    if (!attempt.exercise->budgets.empty()) own = at(attempt, attempt.exercise->budgets);
    if (own.passed)
      own.reason = sizes.size() == 1
                       ? fmt::format("Right at {}, the only size that the reference allows.", size_text(attempt.data))
                       : fmt::format("Right at all {} sizes.", sizes.size());
    return {own, 1};
  }

  /// A size that the reference is not written for passes.
  Mark at(const Scene& scene, const Costs& budgets = {}) {
    const std::shared_ptr<const LaunchRun> expected = key_.expected_at(scene.data, stop_);
    if (!expected) return {.passed = true};
    const Plan plan = plan_launch(scene, compiler_, stop_);
    View view;
    Mark mark = plan.refusal ? marked_by_finding(invalid_launch(*plan.refusal)) : run(plan, *expected, budgets, view);
    if (plan.refusal) mark.findings = {invalid_launch(*plan.refusal)};
    mark.launch = plan.launch;
    if (mark.passed) return mark;
    mark.failure = {scene, view};
    mark.reason = fmt::format("At {}: {}", size_text(scene.data), mark.reason);
    mark.mistake += fmt::format(" at {}", size_text(scene.data));
    return mark;
  }

 private:
  /// Sets `view` to the one that shows the mistake.
  Mark run(const Plan& plan, const LaunchRun& expected, const Costs& budgets, View& view) {
    const LaunchRun own = runner_.run_briefly(plan, {.stop = stop_, .count_accesses = !budgets.empty()});
    if (stop_.stop_requested()) throw Cancelled();
    const Findings& findings = own.report.findings;
    const ResultComparison comparison = compare_results(own.trace, expected.trace, expected.report);
    Mark mark{.passed = true};
    if (!findings.empty() && findings.front().severity == Severity::error) {
      mark = marked_by_finding(findings.front());
      view.element_labels = ElementLabels::value;
    } else if (const ComparedArray* pair = comparison.first_wrong()) {
      mark = marked_by_values(own.trace, comparison, *pair);
      view.kind = ViewKind::results;
    }
    for (const auto& [cost, most] : budgets) {
      const double amount = costs_of(own.trace, own.report).at(cost);
      if (!mark.passed || amount <= most) continue;
      mark = failed_mark(fmt::format("Is over the budget of {}", cost_text(cost, most)),
                         fmt::format("The results are right, but the kernel has {}, and the budget is {}.",
                                     cost_text(cost, amount), most));
      view = {.kind = views_of_costs[static_cast<std::size_t>(cost)], .element_labels = ElementLabels::value};
    }
    mark.findings = findings;
    return mark;
  }

  /// Makes each axis as short as still fails. Short ones are all tried, and longer ones are halved.
  Mark smallest_failure(Scene scene, Mark mark) {
    constexpr Count all_tried_below = 8;
    const int free_axes = !key_.has_open_sizes() ? 0 : key_.is_square() ? 1 : scene.data.rank;
    for (int axis = 0; axis < free_axes; ++axis) {
      for (Count passes = 0; passes + 1 < scene.data.size[axis];) {
        const Count size = passes < all_tried_below ? passes + 1 : std::midpoint(passes, scene.data.size[axis]);
        Scene smaller = scene;
        for (int each = axis; each < (key_.is_square() ? scene.data.rank : axis + 1); ++each)
          smaller.data.size[each] = size;
        Mark other = at(smaller);
        if (other.passed) {
          passes = size;
        } else {
          scene = std::move(smaller);
          mark = std::move(other);
        }
      }
    }
    return mark;
  }

  AnswerKey& key_;
  Compiler& compiler_;
  std::stop_token stop_;
  Runner runner_{EngineChoice::cpu};
};

Mark marked_by_compiler(const CompileError& error) {
  const auto first = std::ranges::find_if(error.diagnostics, &Diagnostic::error);
  if (first == error.diagnostics.end()) return failed_mark("Has no kernel that can be run", error.what());
  const std::string place = first->line > 0 ? fmt::format("Line {}", first->line) : "The source";
  return failed_mark("Does not compile", fmt::format("{} does not compile: {}", place, first->message));
}

}  // namespace

Mark mark_attempt(AnswerKey& key, const std::string& source, Compiler& compiler, const std::stop_token& stop) {
  Scene attempt = first_attempt(*key.exercise());
  attempt.exercise = key.exercise();
  attempt.source = source;
  Marking marking(key, compiler, stop);
  std::optional<std::pair<Mark, double>> best;
  try {
    for (const std::string& kernel : kernels_for_exercise(attempt, compiler, stop)) {
      attempt.kernel = kernel;
      for (const Scene& launch : fair_launches(attempt, compiler, stop)) {
        std::pair<Mark, double> result = marking.under(launch);
        if (result.first.passed) return result.first;
        if (!best || result.second > best->second) best = std::move(result);
      }
    }
  } catch (const CompileError& error) {
    if (!best) return marked_by_compiler(error);
  } catch (const Error& error) {
    if (!best) return failed_mark("Cannot be run as the exercise asks", error.what());
  }
  return best.value_or(std::pair<Mark, double>()).first;
}

bool is_worth_showing(AnswerKey& key, const Scene& attempt, Compiler& compiler, const std::stop_token& stop) {
  constexpr Count most_elements = Count{1} << 14;
  try {
    return attempt.data.size.volume() > most_elements || !Marking(key, compiler, stop).at(attempt).passed;
  } catch (const Error&) {
    return true;
  }
}

}  // namespace gridscope
