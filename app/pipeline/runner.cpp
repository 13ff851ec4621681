#include "app/pipeline/runner.hpp"

#include "app/analysis/key_threads.hpp"

namespace gridscope {
namespace {

/// Up to this many threads, all have detail from the start.
constexpr Count small_launch = Count{1} << 15;
/// A trace keeps the details of the first run and of the key threads, and the newest few.
constexpr std::size_t lasting_details = 3;
constexpr std::size_t most_details = 7;

/// Returns the blocks that a folded picture starts and ends with.
std::vector<Count> opening_blocks(const Launch& launch) {
  if (launch.threads() <= small_launch) return block_range(launch);
  std::vector<Count> blocks = block_range(launch, 0, std::max<Count>(4 * launch.block_size(), 64));
  for (const Count from_end : {2, 1}) blocks.push_back(launch.blocks() - from_end);
  return blocks;
}

bool crosses_blocks(record::Mark mark) { return record::was_written(mark) && (mark & record::several_blocks) != 0; }

/// Returns whether the threads of `detail`, run without the rest, read what they read in the whole launch.
bool stands_alone(const Trace& trace, const Detail& detail) {
  bool complete = true;
  for (Count place = 0; place < detail.headers.size(); ++place) {
    const ThreadDetail thread = detail.at(place);
    complete = complete && thread.complete();
    for (const record::Event& event : thread.events) {
      const std::optional<Touch> touch = trace.touch_of(event);
      const bool reads = touch && touch->performed && touch->site.access != record::Access::write;
      if (reads && crosses_blocks(trace.mark_of(touch->array, touch->element))) return false;
    }
  }
  return complete || std::ranges::all_of(trace.summary->arrays,
                                         [](const ArrayRecord& array) { return !array.marks.any(crosses_blocks); });
}

void report_requests(const RequestTable& table, LaunchRun& run) {
  const AccessRows& rows = run.report.accesses.emplace(access_rows(*run.trace.program, *run.trace.launch, table));
  run.report.traffic = traffic_of(*run.trace.program, *run.trace.launch, rows, table.flops);
}

std::vector<Count> key_blocks(const LaunchRun& run) {
  std::vector<Count> blocks = key_threads(run.trace, run.report.counts);
  blocks.push_back(run.report.example);
  for (const Finding& finding : run.report.findings) {
    if (finding.thread) blocks.push_back(*finding.thread);
  }
  for (const ArrayRaces& array : run.report.race_check ? run.report.race_check->arrays : std::vector<ArrayRaces>()) {
    if (array.conflict) blocks.push_back(array.conflict->earlier.thread);
  }
  for (Count& each : blocks) each = run.trace.launch->block_of(each);
  return blocks;
}

}  // namespace

Runner::Runner(const EngineSetup& setup, Progress* progress)
    : choice_(setup.choice),
      progress_(progress),
      cpu_(setup.budget),
      opened_(std::async(choice_ == EngineChoice::automatic ? std::launch::async : std::launch::deferred, open_gpu,
                         setup)) {
  if (choice_ == EngineChoice::gpu && gpu() == nullptr) throw Error("The GPU engine cannot run. {}", engine().note);
}

Runner::OpenedGpu Runner::open_gpu(const EngineSetup& setup) {
  if (setup.choice == EngineChoice::cpu) return {nullptr, "The CPU engine was chosen."};
  try {
    auto engine = std::make_unique<GpuEngine>(setup.open_gpu(), setup.budget);
    std::string name = engine->device_name();
    return {std::move(engine), std::move(name)};
  } catch (const Error& error) {
    return {nullptr, error.what()};
  }
}

EngineUsed Runner::engine_for(const Plan& plan, bool check_races) const {
  // The driver's time to load a rewritten kernel grows faster than its length.
  constexpr std::size_t most_accesses = 1000;
  const Code& code = plan.program->code;
  if (gpu() == nullptr) return engine();
  if (plan.launch->blocks() > 1 && code.spins())
    return {false, "The blocks may wait for each other, which only the CPU engine allows."};
  if (choice_ == EngineChoice::automatic && check_races && is_checked_in_one_run({plan.program, plan.launch}))
    return {false, "The check for races has to run the whole launch on the CPU."};
  if (code.accesses.size() > most_accesses)
    return {false, "The kernel is too long for the GPU engine to load quickly."};
  return engine();
}

LaunchRun Runner::run(const Plan& plan, const RunOptions& options) {
  LaunchRun run{.trace = {plan.program, plan.launch}, .engine = engine_for(plan, options.check_races)};
  run_whole(run, opening_blocks(*plan.launch), options);
  add_key_blocks(run, options.stop);
  if (options.check_races) add_race_check(run, options.stop);
  return run;
}

LaunchRun Runner::run_briefly(const Plan& plan, const RunOptions& options) {
  LaunchRun run{.trace = {plan.program, plan.launch}, .engine = engine_for(plan, options.check_races)};
  run_whole(run, {0}, options);
  try {
    if (!run.report.race_check && options.check_races) check_races(run, std::nullopt, options.stop);
    if (has_mistake(run.report.findings)) add_key_blocks(run, options.stop);
  } catch (const Cancelled&) {
    if (!run.report.race_check) check_races(run, std::chrono::milliseconds(0), {});
  }
  return run;
}

std::vector<ArrayRecord> Runner::run_for_contents(const Plan& plan, const std::stop_token& stop) {
  LaunchRun run{.trace = {plan.program, plan.launch}, .engine = engine_for(plan, false)};
  return record(run, {.stop = stop, .only_contents = true}).summary.arrays;
}

void Runner::check_races(LaunchRun& run, std::optional<std::chrono::milliseconds> time_limit,
                         const std::stop_token& stop) {
  run.report.race_check = run_race_check(run.trace, run.report.counts, cpu_, time_limit, stop, progress_);
  conclude(run.trace, run.report);
}

void Runner::add_accesses(LaunchRun& run, const std::stop_token& stop) {
  if (run.report.accesses) return;
  report_requests(record(run, {.stop = stop, .requests = true}).requests, run);
}

void Runner::add_race_check(LaunchRun& run, const std::stop_token& stop,
                            std::optional<std::chrono::milliseconds> time_limit) {
  if (run.report.race_check) return;
  // A launch that the CPU engine has run once takes only a few times as long again, so it needs no limit.
  check_races(run, run.engine.gpu ? time_limit : std::nullopt, stop);
  add_key_blocks(run, stop);
}

void Runner::add_key_blocks(LaunchRun& run, const std::stop_token& stop) {
  std::vector<Count> missing = key_blocks(run);
  std::erase_if(missing, [&](Count block) { return run.trace.has_detail(block); });
  if (!missing.empty()) add_detail(run, missing, stop);
  const Count example = run.trace.launch->block_of(run.report.example);
  const bool cut_short = !run.trace.has_all_detail(example);
  if (cut_short) add_detail(run, {example}, stop);
  if (!missing.empty() || cut_short) conclude(run.trace, run.report);
}

void Runner::add_detail(LaunchRun& run, const std::vector<Count>& blocks, const std::stop_token& stop) {
  Detail detail = record(run, {.detailed_blocks = blocks, .whole = false, .stop = stop}).detail;
  if (!stands_alone(run.trace, detail)) {
    // A whole run has no more room for each thread than the last had.
    if (run.trace.has_detail(blocks)) return;
    std::vector<Count> all = key_blocks(run);
    all.insert(all.end(), blocks.begin(), blocks.end());
    std::ranges::copy(opening_blocks(*run.trace.launch), std::back_inserter(all));
    return run_whole(run, std::move(all), {.stop = stop, .check_races = false});
  }
  auto& details = run.trace.details;
  details.push_back(std::make_shared<const Detail>(std::move(detail)));
  if (details.size() > most_details) details.erase(details.begin() + lasting_details);
}

void Runner::run_whole(LaunchRun& run, std::vector<Count> blocks, const RunOptions& options) {
  const auto start = std::chrono::steady_clock::now();
  const RunRequest request{.detailed_blocks = std::move(blocks),
                           .stop = options.stop,
                           .progress = progress_,
                           .requests = options.count_accesses};
  std::optional<WatchedRecord> watched =
      options.check_races && !run.engine.gpu ? record_with_race_check(run.trace, request, cpu_) : std::nullopt;
  Record result = watched ? std::move(watched->record) : record(run, request);
  run.time = std::chrono::steady_clock::now() - start;
  if (options.count_accesses) report_requests(result.requests, run);
  run.trace.summary = std::make_shared<const Summary>(std::move(result.summary));
  run.trace.details = {std::make_shared<const Detail>(std::move(result.detail))};
  run.report.counts = count(run.trace);
  if (watched && std::ranges::none_of(run.report.counts.arrays, &ArrayCounts::contested)) {
    run.report.race_check = std::move(watched->race_check);
  } else if (!needs_race_check(run.trace, run.report.counts)) {
    run.report.race_check = run_race_check(run.trace, run.report.counts, cpu_, {}, options.stop);
  }
  conclude(run.trace, run.report);
}

Record Runner::record(LaunchRun& run, RunRequest request) {
  request.progress = progress_;
  if (GpuEngine* engine = gpu_of(run)) {
    try {
      return engine->run(*run.trace.program, *run.trace.launch, request);
    } catch (const Error& error) {
      if (choice_ == EngineChoice::gpu) throw;
      run.engine = {false, error.what()};
    }
  }
  return cpu_.run(*run.trace.program, *run.trace.launch, request);
}

}  // namespace gridscope
