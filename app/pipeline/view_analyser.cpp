#include "app/pipeline/view_analyser.hpp"

#include "app/analysis/divergence.hpp"
#include "app/engine/cpu/flow_tracer.hpp"
#include "app/engine/cpu/stepper.hpp"
#include "app/figure/plane/thread_plane.hpp"
#include "app/pipeline/trials/trials.hpp"

namespace gridscope {
namespace {

/// After a run on the GPU, the race check of a shape gets this long. What a block's shape breaks shows in the first
/// blocks.
constexpr std::chrono::milliseconds race_check_time_for_shapes{300};
/// One launch of the plain kernel cannot be sliced or stopped, and must not wake a display's watchdog.
constexpr std::chrono::seconds longest_recorded_run{5};

template <class T>
T& remember(std::list<T>& list, T item) {
  constexpr std::size_t most_items = 48;
  if (list.size() == most_items) list.pop_back();
  return list.emplace_front(std::move(item));
}

WarpMap warp_map_of(const LaunchRun& run, const std::stop_token& stop) {
  const Counts& counts = run.report.counts;
  const Count both = counts.idle_warps > 0 ? count_idle_divergent(run.trace, stop) : 0;
  return {thread_plane(run.trace, Colouring::by_warp, stop),
          run.trace.launch->warps() - counts.divergent_warps - counts.idle_warps + both};
}

}  // namespace

std::string hazard_of(const LaunchRun& run) {
  const auto& instructions = run.trace.program->code.instructions;
  const auto is_fault = [](const record::Fault& fault) { return fault.threads > 0; };
  const auto is_hazard = [](const Finding& finding) {
    return finding.severity == Severity::error || finding.kind == FindingKind::barrier_divergence;
  };
  if (std::ranges::any_of(run.trace.summary->faults, is_fault) || std::ranges::any_of(run.report.findings, is_hazard))
    return "a launch with a fault is never run unguarded";
  if (std::ranges::count(instructions, Role::print, &Instruction::role) > 0) return "the kernel prints";
  // Such pointers hold gridscope's own addresses, which mean nothing to the card.
  const auto holds_pointers = [](const Array& array) { return array.users && !array.element.pointers.empty(); };
  if (std::ranges::any_of(run.trace.launch->arrays, holds_pointers)) return "its memory holds pointers";
  if (std::ranges::any_of(instructions, &Instruction::polls)) return "the kernel may wait for other threads";
  return run.time > longest_recorded_run ? "the launch is too long to run in one piece" : "";
}

void ViewAnalyser::meet(const AnalysisRequest& request, const Scene& scene, LaunchRun& run, ViewAnalyses& analyses,
                        const std::stop_token& stop) {
  const Launch& launch = *run.trace.launch;
  switch (request.kind) {
    case AnalysisRequest::Kind::warp_map:
      analyses.warps = std::make_shared<const WarpMap>(warp_map_of(run, stop));
      return;
    case AnalysisRequest::Kind::accesses: return runner_.add_accesses(run, stop);
    case AnalysisRequest::Kind::step_trace:
      analyses.history = std::make_shared<const StepHistory>(
          step_history_of(step_through_block(*run.trace.program, launch, request.step_trace, stop), launch));
      return;
    case AnalysisRequest::Kind::flow:
      analyses.flow = std::make_shared<const BlockFlow>(
          block_flow_of(trace_flow(*run.trace.program, launch, request.thread, stop), launch));
      return;
    case AnalysisRequest::Kind::results:
      analyses.results =
          std::make_shared<const ResultCheck>(check_results(run, request.element, analyses.results.get(), stop));
      analyses.checked_element = request.element;
      return;
    case AnalysisRequest::Kind::schedule:
      if (chosen_gpu(run, request.card) != nullptr) runner_.add_race_check(run, stop);
      analyses.schedule = std::make_shared<const Schedule>(schedule_of(scene, run, request.card, stop));
      return;
    case AnalysisRequest::Kind::shapes: break;
  }
  const GpuEngine* gpu = chosen_gpu(run, request.card);
  ShapeTable table = analyses.shapes && analyses.shapes->choice == request.card
                         ? *analyses.shapes
                         : ShapeTable{request.card, gpu != nullptr ? gpu->card() : model_card(request.card),
                                      gpu != nullptr, hazard_of(run), candidate_shapes(scene, launch)};
  add_shape(scene, run, table, stop);
  analyses.shapes = std::make_shared<const ShapeTable>(std::move(table));
}

ResultCheck ViewAnalyser::check_results(const LaunchRun& run, const std::optional<Item>& chosen,
                                        const ResultCheck* earlier, const std::stop_token& stop) {
  const Launch& launch = *run.trace.launch;
  if (!launch.reference) throw Error("Only an exercise has results to compare with.");
  ResultCheck check;
  if (earlier != nullptr) {
    check.comparison = earlier->comparison;
  } else {
    const LaunchRun expected = runner_.run_briefly({launch.reference->program, launch.reference->launch},
                                                   {.stop = stop, .count_accesses = true, .check_races = false});
    if (!subjects_of(expected.report.findings, Severity::error).empty())
      throw Error("The exercise is not meant for this size.");
    check.comparison = compare_results(run.trace, expected.trace, expected.report);
  }
  explain_result(check, run.trace, run.report.counts, chosen, stop);
  return check;
}

GpuEngine* ViewAnalyser::chosen_gpu(const LaunchRun& run, CardChoice choice) {
  return choice == CardChoice::own ? runner_.gpu_of(run) : nullptr;
}

const Optimised& ViewAnalyser::optimised(const LaunchRun& run, const Card& card, const std::stop_token& stop) {
  const std::shared_ptr<const Program>& program = run.trace.program;
  const auto known = std::ranges::find_if(
      builds_, [&](const Build& build) { return build.program == program && build.capability == card.capability; });
  if (known != builds_.end()) return known->kernel;
  return remember(builds_, {program, card.capability, compiler_.optimise(*program, card.capability, stop)}).kernel;
}

Schedule ViewAnalyser::schedule_of(const Scene& scene, const LaunchRun& run, CardChoice choice,
                                   const std::stop_token& stop) {
  const Launch& launch = *run.trace.launch;
  GpuEngine* gpu = chosen_gpu(run, choice);
  const Card card = gpu != nullptr ? gpu->card() : model_card(choice);
  const Optimised& kernel = optimised(run, card, stop);
  Schedule schedule{choice, card, kernel.registers, kernel.shared_bytes + launch.shared_bytes,
                    occupancy_of(card, kernel, launch.block_size(), launch.shared_bytes)};
  for (Count threads = record::warp_size; threads <= max_block_size; threads += record::warp_size) {
    const Count shared = scene.shared_bytes.value_or(launch.shared_bytes / launch.block_size() * threads);
    schedule.by_warps.push_back(occupancy_of(card, kernel, threads, shared).share());
  }
  if (gpu == nullptr || schedule.occupancy.blocks == 0) return schedule;
  schedule.why_model =
      launch.blocks() > gpu::most_stamped_blocks ? "the launch has too many blocks to note" : hazard_of(run);
  if (schedule.why_model.empty()) {
    schedule.measured =
        timeline_of(gpu->plain_run(*run.trace.program, kernel, launch).stamps(), card.sms, schedule.occupancy.blocks);
  }
  return schedule;
}

void ViewAnalyser::add_shape(const Scene& scene, const LaunchRun& run, ShapeTable& table, const std::stop_token& stop) {
  // A kernel that cannot be optimised is the whole table's failure, and not a row's.
  optimised(run, table.card, stop);
  bool tried = false;
  for (ShapeRow& row : table.rows) {
    if (row.result) continue;
    Scene other = scene;
    other.block = row.block;
    other.grid = row.grid;
    const auto known = std::ranges::find_if(
        trials_, [&](const Trial& trial) { return trial.card == table.choice && trial.scene == other; });
    if (known != trials_.end()) {
      row.result = known->result;
      continue;
    }
    if (std::exchange(tried, true)) return;
    const ShapeResult result = try_shape(other, table, stop);
    row.result = remember(trials_, {std::move(other), table.choice, result}).result;
  }
}

ShapeResult ViewAnalyser::try_shape(const Scene& scene, const ShapeTable& table, const std::stop_token& stop) {
  LaunchRun run;
  try {
    const Plan plan = plan_launch(scene, compiler_, stop);
    if (plan.refusal) return {std::string(name_of(FindingKind::invalid_launch))};
    run = runner_.run(plan, {.stop = stop, .count_accesses = true, .check_races = false});
    runner_.add_race_check(run, stop, race_check_time_for_shapes);
  } catch (const Error& error) {
    return {error.what()};
  }
  const Launch& launch = *run.trace.launch;
  const Counts& counts = run.report.counts;
  const Optimised& kernel = optimised(run, table.card, stop);
  const Occupancy occupancy = occupancy_of(table.card, kernel, launch.block_size(), launch.shared_bytes);
  ShapeResult result{.filtered = real(counts.threads(is_filtered).count) / real(launch.threads()),
                     .divergent = real(counts.divergent_warps) / real(launch.warps()),
                     .divergent_warps = counts.divergent_warps,
                     .accesses = totals_of(run.report.accesses.value_or(AccessRows())),
                     .occupancy = occupancy.share()};
  const Findings& findings = run.report.findings;
  if (!findings.empty() && findings.front().severity != Severity::note) result.fault = name_of(findings.front().kind);
  if (has(findings, FindingKind::assumed_size) && result.fault.empty())
    result.fault = name_of(FindingKind::assumed_size);
  if (occupancy.blocks == 0) result.fault = "too few " + occupancy.limited_by();
  if (GpuEngine* gpu = chosen_gpu(run, table.choice); gpu != nullptr && result.fault.empty() && hazard_of(run).empty())
    result.seconds = gpu->plain_run(*run.trace.program, kernel, launch).seconds(stop);
  return result;
}

}  // namespace gridscope
