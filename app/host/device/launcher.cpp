#include "app/host/device/launcher.hpp"

#include <bit>
#include <set>
#include <utility>

#include "app/base/words.hpp"
#include "app/engine/memory_budget.hpp"
#include "app/launch/arguments.hpp"
#include "app/launch/captured.hpp"
#include "app/scene/edit/edits.hpp"

namespace gridscope {
namespace {

constexpr std::size_t most_shapes_of_a_line = 16;
constexpr std::size_t most_precedents = 4;
/// A GPU maps memory in pages of this size, and does not notice an access that stays on one.
constexpr Count gpu_page_bytes = Count{1} << 21;

cudaError_t fault_of(const Trace& trace) {
  const auto& faults = trace.summary->faults;
  for (const Array& array : trace.launch->arrays) {
    const record::Fault& fault = faults[array.region];
    if (fault.threads == 0) continue;
    const bool is_shared = array.space == record::Space::shared;
    const Count lowest = record::offset_of(~fault.lowest_address_inverted);
    const Count highest = record::offset_of(fault.highest_address);
    const bool is_far = is_shared ? array.bytes() == 0 || lowest < 0 || highest >= trace.launch->shared_limit
                                  : lowest < -gpu_page_bytes || highest >= array.bytes() + gpu_page_bytes;
    if (is_far) return cudaErrorIllegalAddress;
  }
  constexpr auto errors = std::to_array<std::pair<record::FaultSlot, cudaError_t>>({
      {record::bad_pointer, cudaErrorIllegalAddress},
      {record::stack_overflow, cudaErrorIllegalAddress},
      {record::bad_function, cudaErrorInvalidPc},
      {record::bad_free, cudaErrorLaunchFailure},
      {record::misaligned, cudaErrorMisalignedAddress},
      {record::failed_assertion, cudaErrorAssert},
      {record::trapped, cudaErrorLaunchFailure},
      {record::step_limit, cudaErrorLaunchTimeout},
      {record::endless_loop, cudaErrorLaunchTimeout},
  });
  const auto found = std::ranges::find_if(errors, [&](const auto& each) { return faults[each.first].threads > 0; });
  return found == errors.end() ? cudaSuccess : found->second;
}

/// Returns the findings that put launches into different groups.
auto mistakes_of(const Findings& findings) {
  std::set<std::tuple<FindingKind, int, std::string>> mistakes;
  for (const Finding& finding : findings) {
    if (finding.severity != Severity::note && !is_about_coverage(finding))
      mistakes.emplace(finding.kind, finding.line, finding.array);
  }
  return mistakes;
}

/// Gives a cause where an allocation has as many bytes as the kernel is told that it has elements.
void explain_by_allocation(const Plan& plan, const Binding& binding, Findings& findings) {
  for (Finding& finding : findings) {
    const auto placement = std::ranges::find(binding.placements(), finding.array, &Placement::name);
    if (finding.kind != FindingKind::illegal_access || placement == binding.placements().end()) continue;
    const Allocation& allocation = *placement->allocation;
    // The numbers are also equal if bytes are passed as a length. Then the grid is too small for them.
    if (allocation.is_variable || placement->element.bytes == 1 || plan.launch->threads() < allocation.bytes) continue;
    const auto length = std::ranges::find_if(plan.program->parameters, [&](const Parameter& each) {
      return !each.element && !each.type.is_floating() &&
             std::cmp_equal(argument_bits(*plan.launch, each), allocation.bytes);
    });
    if (length == plan.program->parameters.end()) continue;
    finding.cause = fmt::format(
        "{0} allocates {1}, and {2} is {3} too: one of them mixes up bytes and elements. An "
        "allocation needs {2} × sizeof({4}) bytes.",
        allocation.made.text(), counted(allocation.bytes, "byte"), length->name, grouped(allocation.bytes),
        placement->element.name);
    finding.remedies.clear();
  }
}

bool syncs_grid(const LaunchRun& run) {
  const std::optional<std::size_t> counter = run.trace.launch->array_in(record::grid_region);
  return counter && run.report.counts.arrays[*counter].written.count > 0;
}

/// A library's kernel is right. It can only be given pointers or sizes that are wrong.
void keep_callers_mistakes(Findings& findings) {
  std::erase_if(findings, [](const Finding& each) {
    return each.kind != FindingKind::illegal_access && each.kind != FindingKind::bad_pointer;
  });
}

}  // namespace

LaunchResult Launcher::launch(const HostKernel& kernel, const Configuration& configuration, const Binding& binding,
                              const Site& site) {
  Line& line = lines_[{&kernel, site}];
  LastLaunch& last = last_[&kernel];
  if (last.line != &line || last.configuration != configuration || last.placements != binding.placements() ||
      last.capture != binding.capture()) {
    auto shape = std::ranges::find(line.shapes, configuration, &Line::Variant::configuration);
    if (shape == line.shapes.end())
      shape = line.shapes.size() > most_shapes_of_a_line ? shape - 1 : line.shapes.insert(shape, {configuration});
    last = {nullptr, configuration, binding.capture(), binding.placements()};
    run(kernel, binding, *shape, site, last);
    last.line = &line;
  }
  if (const std::optional<std::size_t> group = last.result.group) {
    ++launches_;
    ++groups_[*group].times;
    groups_[*group].times_race_checked += last.is_whole ? 1 : 0;
  }
  if (stop_.stop_requested()) throw Cancelled();
  spoiled_results_.note_launch(last.result.group, binding.placements(), last.effects);
  LaunchResult result = last.result;
  result.uses = binding.apply(last.effects);
  return result;
}

void Launcher::run(const HostKernel& kernel, const Binding& binding, Line::Variant& shape, const Site& site,
                   LastLaunch& last) {
  LaunchGroup launch{site, kernel.file, {plan_of(kernel, last.configuration, binding.capture())}, launches_ + 1};
  CheckedLaunch& checked = launch.checked;
  LaunchResult& result = last.result;
  checked.engine = runner_.engine();
  result.text = launch_text(checked.plan);
  const auto precedent = std::ranges::find_if(shape.precedents, [&](const Precedent& each) {
    return !checked.plan.refusal && each.covers(*checked.plan.launch, binding);
  });
  if (precedent != shape.precedents.end()) return repeat(*precedent, checked.plan, binding, last);
  if (checked.plan.refusal) {
    checked.findings = {invalid_launch(*checked.plan.refusal)};
    result.refused = true;
  } else {
    const bool count_accesses = settings_.with_accesses && shape.groups.empty() && !kernel.in_library;
    const LaunchRun& run =
        checked.run.emplace(runner_.run_briefly(checked.plan, {stop_, count_accesses, !kernel.in_library}));
    checked.engine = run.engine;
    checked.findings = run.report.findings;
    explain_by_allocation(checked.plan, binding, checked.findings);
    if (const std::string lost = lost_calls_text(run.trace.summary->printf_calls, run.trace.summary->printed);
        !lost.empty())
      checked.findings.push_back({FindingKind::printf_limit, Severity::note, lost});
    last.effects = binding.effects_of(run);
    last.is_whole = run.report.not_checked().empty();
    result.fault = fault_of(run.trace);
    for (const PrintedLine& printed : run.trace.summary->printed) result.printed += printed.text;
    if (syncs_grid(run) && !last.configuration.is_cooperative) {
      add_finding(checked.findings,
                  {.message = "The kernel calls grid.sync(), and its launch is not cooperative. A GPU stops it.",
                   .cause = "Launch it with cudaLaunchCooperativeKernel in place of <<<>>>."});
      result.fault = cudaErrorLaunchFailure;
    }
    if (kernel.in_library) keep_callers_mistakes(checked.findings);
  }
  if (kernel.in_library && checked.findings.empty()) return;
  const Findings findings = checked.findings;
  std::optional<Precedent> new_precedent =
      kernel.in_library || !runner_.is_tuned() ? std::nullopt : Precedent::of(checked, binding, last.effects);
  const std::size_t group = result.group.emplace(group_for(shape, std::move(launch)));
  if (new_precedent) {
    if (shape.precedents.size() == most_precedents) shape.precedents.erase(shape.precedents.begin());
    shape.precedents.push_back(std::move(*new_precedent));
    shape.precedents.back().group = group;
  }
  groups_[group].sizes_vary |= shape.configuration != last.configuration;
  coverage_.note(group, groups_[group].times, findings, binding.placements(), last.effects);
}

void Launcher::repeat(const Precedent& precedent, const Plan& plan, const Binding& binding, LastLaunch& last) {
  last.effects = precedent.effects();
  binding.add_contents(*plan.launch, runner_.run_for_contents(plan, stop_), last.effects);
  last.is_whole = true;
  last.result.group = precedent.group;
  coverage_.note(precedent.group, groups_[precedent.group].times, precedent.findings(), binding.placements(),
                 last.effects);
}

Plan Launcher::plan_of(const HostKernel& kernel, const Configuration& configuration, Capture capture) {
  const auto& [grid, block, shared_bytes, shared_limit, is_cooperative] = configuration;
  capture.shared_limit = shared_limit;
  infer_shapes(*kernel.program, grid, block, capture);
  const Scene scene{.title = kernel.file.filename().string(),
                    .source = kernel.program->source,
                    .kernel = kernel.program->name,
                    .data = capture.data,
                    .block = {block, block.rank()},
                    .grid = grid_of_numbers({grid, grid.rank()}),
                    .shared_bytes = shared_bytes,
                    .max_steps = settings_.max_steps,
                    .capture = std::move(capture)};
  return plan_launch(kernel.program, scene, programs_, stop_);
}

std::size_t Launcher::group_for(Line::Variant& shape, LaunchGroup launch) {
  const auto mistakes = mistakes_of(launch.checked.findings);
  const bool is_whole = !launch.checked.run || launch.checked.run->report.not_checked().empty();
  for (const std::size_t group : shape.groups) {
    const auto theirs = mistakes_of(groups_[group].checked.findings);
    if (is_whole ? theirs == mistakes : std::ranges::includes(theirs, mistakes)) return group;
  }
  shrink_to_keep(launch);
  groups_.push_back(std::move(launch));
  return shape.groups.emplace_back(groups_.size() - 1);
}

void Launcher::shrink_to_keep(LaunchGroup& group) {
  Plan& plan = group.checked.plan;
  const Count bytes = plan.scene.capture ? plan.scene.capture->bytes() : 0;
  group.has_contents = kept_bytes_ + bytes <= host_budget() / 4;
  if (group.has_contents) {
    kept_bytes_ += bytes;
  } else if (plan.scene.capture) {
    plan.scene.capture->drop_contents();
    auto launch = std::make_shared<Launch>(*plan.launch);
    for (Array& array : launch->arrays) array.initial = {};
    plan.launch = std::move(launch);
  }
  if (!group.checked.run) return;
  if (group.checked.run->report.race_check) group.checked.run->report.race_check->watched.left_unset.clear();
  const Summary& whole = *group.checked.run->trace.summary;
  group.checked.run->trace = {plan.program, plan.launch,
                              std::make_shared<const Summary>(Summary{.tallies = whole.tallies,
                                                                      .divergent_warps = whole.divergent_warps,
                                                                      .faults = whole.faults,
                                                                      .printed = whole.printed,
                                                                      .printf_calls = whole.printf_calls})};
}

void Launcher::finish(Ending ending) {
  last_.clear();
  spoiled_results_.judge(groups_);
  (ending == Ending::exited ? coverage_ : Coverage()).judge(groups_);
}

}  // namespace gridscope
