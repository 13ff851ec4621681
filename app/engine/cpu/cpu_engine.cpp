#include "app/engine/cpu/cpu_engine.hpp"

#include <algorithm>
#include <atomic>
#include <iterator>

#include "app/base/error.hpp"
#include "app/base/parallel.hpp"
#include "app/engine/cpu/worker.hpp"

namespace gridscope {
namespace cpu {
namespace {

/// A worker takes this many warps at once, so that it seldom shares marks and pages with another worker.
constexpr Count warps_per_piece = 512;
constexpr Count elements_per_piece = Count{1} << 18;
constexpr Count most_pieces_per_share = 128;
constexpr Count looping_warps_per_report = 32;
/// The registers and local memory of all workers together may take this much.
constexpr Count worker_budget_bytes = Count{1} << 30;

/// Returns how many workers fit in `worker_budget_bytes`. Blocks that may wait for each other need to be with one.
Count affordable_workers(const RunContext& run) {
  if (run.spins) return 1;
  const Count registers = std::ssize(run.decoded.initial) * Count{sizeof(Lanes)} * run.launch.warps_per_block();
  const Count local = run.code.local_bytes() * run.launch.block_size();
  return std::max<Count>(worker_budget_bytes / (registers + local), 1);
}

/// A few threads on much data each have much to do, and are worth spreading over the cores. A small launch is not
/// spread, so that even a race has the same outcome each time.
Count blocks_per_piece(const Launch& launch) {
  const Count elements_per_warp = std::max<Count>(launch.data.size.volume() / launch.warps(), 1);
  return ceil_div(std::clamp<Count>(elements_per_piece / elements_per_warp, 1, warps_per_piece),
                  launch.warps_per_block());
}

/// Runs the whole launch, or else the output's detailed blocks, with at most one worker for each of `watches`. Returns
/// the totals of each worker.
std::vector<Totals> run_blocks(const RunContext& run, LaunchMemory& memory, SharedOutput& output,
                               const RunRequest& request, std::span<const std::optional<WorkerWatch>> watches,
                               const Progress::Task& task) {
  const bool whole = request.whole;
  const Count blocks = whole ? run.launch.blocks() : std::ssize(output.detail.blocks);
  const Count piece = blocks_per_piece(run.launch);
  const auto workers = std::min<Count>({std::ssize(watches), ceil_div(blocks, piece), affordable_workers(run)});
  std::vector<Totals> totals(workers, Totals(run.conditions));
  const Count reported =
      run.code.has_loops() ? ceil_div(looping_warps_per_report, run.launch.warps_per_block()) : piece;
  std::atomic<Count> next = 0;
  // Workers keep far apart, so that two do not wait for the system to clear the same huge page. Towards the end they
  // take less at once, so that they finish together.
  const auto take_share = [&] {
    const Count share = piece * std::clamp<Count>((blocks - next) / piece / (4 * workers), 1, most_pieces_per_share);
    const Count begin = next.fetch_add(share);
    return Range{begin, std::min(begin + share, blocks)};
  };
  in_parallel(workers, 1, [&](int, Count number, Count) {
    try {
      Worker worker(run, memory, output, watches[number]);
      for (Range share = take_share(); share.begin < blocks; share = take_share()) {
        for (Count begin = share.begin; begin < share.end; begin += reported) {
          const Count count = std::min(reported, share.end - begin);
          for (Count i = begin; i < begin + count; ++i) worker.run_block(whole ? i : output.detail.blocks[i]);
          const Count ended = worker.take_ended();
          task.add(ended);
          if (whole && ended == count) task.note_blocks(run.launch.grid.size, {begin, begin + count});
        }
      }
      worker.finish();
      task.add(worker.take_ended());
      totals[number] = std::move(worker.totals());
    } catch (...) {
      next = blocks;
      throw;
    }
  });
  return totals;
}

/// Gives each observer a worker.
class Watching {
 public:
  Watching(const Launch& launch, std::span<Observer* const> observers) : shadow_(launch), found_(observers.size()) {
    watches_.reserve(observers.size());
    for (Observer* observer : observers)
      watches_.emplace_back(std::in_place, shadow_, *observer, found_[watches_.size()]);
  }

  std::span<const std::optional<WorkerWatch>> watches() const { return watches_; }

  WatchRecord found() const {
    WatchRecord all{.left_unset = shadow_.left_unset()};
    for (const WatchRecord& each : found_) {
      for (const auto& [source, uses] : each.unset_uses) all.add(source, uses);
      all.add(each.bad_masks);
      all.add(each.splits);
      all.met_unset = all.met_unset || each.met_unset;
    }
    return all;
  }

 private:
  LaunchShadow shadow_;
  std::vector<WatchRecord> found_;
  std::vector<std::optional<WorkerWatch>> watches_;
};

Record recorded(const Program& program, const Launch& launch, const RunRequest& request,
                const SharedBudget& shared_budget, Pace pace, std::span<const std::optional<WorkerWatch>> watches) {
  MemoryBudget budget(launch, shared_budget);
  if (request.whole) budget.reserve(SparseArrays::touched_pages, request.stop);
  const Marks marks = !request.whole ? Marks::none : request.only_contents ? Marks::only_contents : Marks::kept;
  SharedOutput output{Detail(program, launch, request.detailed_blocks),
                      ZeroedArray<record::ThreadFlags>(marks == Marks::kept ? launch.threads() : 0),
                      ZeroedArray<std::uint8_t>(marks == Marks::kept ? launch.warps() : 0)};
  if (request.whole && request.requests) output.requests = RequestTable(program.code, launch);
  LaunchMemory memory(program.code, launch, marks, budget);
  const Progress::Task task(request.progress, request.task(launch), request.blocks(launch));
  RunContext run(program, launch, request.stop, pace);
  run.progress = request.progress;
  std::vector<Totals> all_totals = run_blocks(run, memory, output, request, watches, task);
  if (!request.whole) return {Summary(), std::move(output.detail)};

  Summary summary{.threads = pack_flags(output.threads.span(), budget, request.stop),
                  .divergent = pack_flags(output.divergent.span(), budget, request.stop),
                  .tallies = std::vector<record::ConditionTally>(program.conditions.size()),
                  .divergent_warps = std::vector<Count>(program.conditions.size())};
  std::vector<PrintCall> prints;
  for (Totals& totals : all_totals) {
    totals.add_to(summary);
    output.requests.add(totals.requests.tallies);
    if (request.requests) output.requests.flops += totals.requests.flops;
    std::ranges::move(totals.prints, std::back_inserter(prints));
  }
  summary.printed = printed_lines(std::move(prints));
  summary.arrays.resize(launch.arrays.size());
  // The inputs are freed first, to make room for the packed marks. The system takes a while to take large ones back.
  const Count arrays = std::ssize(launch.arrays);
  in_parallel(arrays, all_totals.size() > 1 ? 1 : arrays + 1, [&](int, Count begin, Count end) {
    for (Count i = begin; i < end; ++i) summary.arrays[i].contents = memory.paged[i].hand_over();
  });
  const bool trusts_marks = pace == Pace::tuned && !program.code.releases();
  for (std::size_t i = 0; i < memory.marks.size(); ++i) {
    summary.arrays[i].marks = memory.marks[i].pack(request.stop);
    summary.arrays[i].may_race = !trusts_marks || memory.marks[i].may_race();
  }
  return {std::move(summary), std::move(output.detail), std::move(output.requests)};
}

}  // namespace
}  // namespace cpu

cpu::Pace CpuEngine::usual_pace() {
  return cpu::chosen_instructions() == "plain" ? cpu::Pace::plain : cpu::Pace::tuned;
}

Record CpuEngine::run(const Program& program, const Launch& launch, const RunRequest& request) {
  return cpu::recorded(program, launch, request, budget_, pace_,
                       std::vector<std::optional<cpu::WorkerWatch>>(worker_count()));
}

WatchRecord CpuEngine::observe(const Program& program, const Launch& launch, std::span<cpu::Observer* const> observers,
                               const std::stop_token& stop, Progress* progress) const {
  MemoryBudget budget(launch, budget_);
  cpu::SharedOutput output{Detail(program, launch, {})};
  cpu::LaunchMemory memory(program.code, launch, cpu::Marks::none, budget);
  const Progress::Task task(progress, "Checking the order of accesses", launch.blocks());
  cpu::Watching watching(launch, observers);
  cpu::RunContext run(program, launch, stop, pace_);
  run.progress = progress;
  cpu::run_blocks(run, memory, output, {.whole = true}, watching.watches(), task);
  return watching.found();
}

std::pair<Record, WatchRecord> CpuEngine::run_observed(const Program& program, const Launch& launch,
                                                       const RunRequest& request,
                                                       std::span<cpu::Observer* const> observers) const {
  cpu::Watching watching(launch, observers);
  Record record = cpu::recorded(program, launch, request, budget_, pace_, watching.watches());
  return {std::move(record), watching.found()};
}

}  // namespace gridscope
