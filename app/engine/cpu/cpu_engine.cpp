#include "app/engine/cpu/cpu_engine.hpp"

#include <algorithm>
#include <atomic>
#include <iterator>

#include "app/base/error.hpp"
#include "app/base/parallel.hpp"
#include "app/engine/cpu/warp.hpp"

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

/// Runs blocks, one after another, on one core.
class Worker {
 public:
  Worker(const RunContext& run, LaunchMemory& memory, SharedOutput& output, Observer* observer)
      : run_(run), output_(output), memory_(run.launch, memory), totals_(run.conditions), observer_(observer) {
    totals_.requests = output.requests;
    warps_.reserve(run.launch.warps_per_block());
  }

  void run_block(Count block) {
    if (run_.stop.stop_requested()) throw Cancelled();
    memory_.clear_for_block();
    if (observer_ != nullptr) observer_->begin_block(block);
    const std::span<Warp> resident = start_warps(block);
    while (!std::ranges::all_of(resident, &Warp::ended)) {
      if (std::ranges::none_of(resident, &Warp::yielded)) pass_barrier(resident);
      for (Warp& warp : resident) warp.advance();
    }
    if (observer_ != nullptr) observer_->end_block();
  }

  Totals& totals() { return totals_; }

 private:
  /// Returns the warps that have not ended. A warp that has ended makes way for the next, so its registers stay in the
  /// cache.
  std::span<Warp> start_warps(Count block) {
    WarpPlace place{
        .block = block, .block_idx = run_.launch.grid.size.position(block), .detail = output_.detail.place_of(block)};
    std::size_t resident = 0;
    for (Count left = output_.detail.block_size; left > 0; left -= record::warp_size, ++place.warp) {
      if (resident == warps_.size())
        warps_.emplace_back(run_, memory_, WarpRecorder(run_.launch, output_, totals_), observer_);
      Warp& warp = warps_[resident];
      place.width = static_cast<int>(std::min<Count>(left, record::warp_size));
      warp.start(place);
      warp.advance();
      if (!warp.ended()) ++resident;
    }
    return std::span(warps_).first(resident);
  }

  /// Every thread must be at a barrier or have ended.
  void pass_barrier(std::span<Warp> resident) {
    if (observer_ != nullptr) {
      std::vector<BarrierWait> waits;
      for (const Warp& warp : resident) warp.list_waits(waits);
      observer_->barrier(waits);
    }
    Count votes = 0;
    for (const Warp& warp : resident) votes += warp.barrier_votes();
    for (Warp& warp : resident) warp.pass_barrier(votes);
  }

  const RunContext& run_;
  SharedOutput& output_;
  WorkerMemory memory_;
  Totals totals_;
  Observer* observer_;
  std::vector<Warp> warps_;
};

/// Returns how many workers fit in `worker_budget_bytes`.
Count affordable_workers(const RunContext& run) {
  const auto frame = std::ranges::find(run.code.symbols, record::frame_region, &Symbol::region);
  const Count registers = std::ssize(run.decoded.initial) * Count{sizeof(Lanes)} * run.launch.warps_per_block();
  const Count local = frame == run.code.symbols.end() ? 0 : frame->bytes * run.launch.block_size();
  return std::max<Count>(worker_budget_bytes / (registers + local), 1);
}

/// A few threads on much data each have much to do, and are worth spreading over the cores. A small launch is not
/// spread, so that even a race has the same outcome each time.
Count blocks_per_piece(const Launch& launch) {
  const Count elements_per_warp = std::max<Count>(launch.data.size.volume() / launch.warps(), 1);
  return ceil_div(std::clamp<Count>(elements_per_piece / elements_per_warp, 1, warps_per_piece),
                  launch.warps_per_block());
}

/// Runs the whole launch, or else the output's detailed blocks, with at most one worker for each of `observers`, which
/// may be null. Returns the totals of each worker.
std::vector<Totals> run_blocks(const RunContext& run, LaunchMemory& memory, SharedOutput& output,
                               const RunRequest& request, std::span<Observer* const> observers,
                               const Progress::Task& task) {
  const bool whole = request.whole;
  const Count blocks = whole ? run.launch.blocks() : std::ssize(output.detail.blocks);
  const Count piece = blocks_per_piece(run.launch);
  const Count workers = std::min({std::ssize(observers), ceil_div(blocks, piece), affordable_workers(run)});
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
      Worker worker(run, memory, output, observers[number]);
      for (Range share = take_share(); share.begin < blocks; share = take_share()) {
        for (Count begin = share.begin; begin < share.end; begin += reported) {
          const Count count = std::min(reported, share.end - begin);
          for (Count i = begin; i < begin + count; ++i) worker.run_block(whole ? i : output.detail.blocks[i]);
          task.add(count);
        }
      }
      totals[number] = std::move(worker.totals());
    } catch (...) {
      next = blocks;
      throw;
    }
  });
  return totals;
}

}  // namespace
}  // namespace cpu

Record CpuEngine::run(const Program& program, const Launch& launch, const RunRequest& request) {
  MemoryBudget budget(launch, budget_);
  if (request.whole) budget.reserve(SparseArrays::touched_pages, request.stop);
  cpu::SharedOutput output{Detail(program, launch, request.detailed_blocks),
                           ZeroedArray<record::ThreadFlags>(request.whole ? launch.threads() : 0),
                           ZeroedArray<std::uint8_t>(request.whole ? launch.warps() : 0)};
  if (request.whole && request.requests) output.requests = RequestTable(program.code, launch);
  cpu::LaunchMemory memory(program.code, launch, request.whole ? cpu::Marks::kept : cpu::Marks::none, budget);
  const Progress::Task task(request.progress, request.task(launch), request.blocks(launch));
  std::vector<cpu::Totals> all_totals = cpu::run_blocks(cpu::RunContext(program, launch, request.stop), memory, output,
                                                        request, std::vector<cpu::Observer*>(worker_count()), task);
  if (!request.whole) return {Summary(), std::move(output.detail)};

  Summary summary{.threads = cpu::pack_flags(output.threads.span(), budget, request.stop),
                  .divergent = cpu::pack_flags(output.divergent.span(), budget, request.stop),
                  .tallies = std::vector<record::ConditionTally>(program.conditions.size()),
                  .divergent_warps = std::vector<Count>(program.conditions.size())};
  std::vector<PrintCall> prints;
  for (cpu::Totals& totals : all_totals) {
    totals.add_to(summary);
    output.requests.add(totals.requests.tallies);
    std::ranges::move(totals.prints, std::back_inserter(prints));
  }
  summary.printed = printed_lines(std::move(prints));
  summary.arrays.resize(launch.arrays.size());
  // The inputs are freed first, to make room for the packed marks. The system takes a while to take large ones back.
  const Count arrays = std::ssize(launch.arrays);
  in_parallel(arrays, all_totals.size() > 1 ? 1 : arrays + 1, [&](int, Count begin, Count end) {
    for (Count i = begin; i < end; ++i) summary.arrays[i].contents = memory.paged[i].hand_over();
  });
  for (std::size_t i = 0; i < launch.arrays.size(); ++i) summary.arrays[i].marks = memory.marks[i].pack(request.stop);
  return {std::move(summary), std::move(output.detail), std::move(output.requests)};
}

void CpuEngine::observe(const Program& program, const Launch& launch, std::span<cpu::Observer* const> observers,
                        const std::stop_token& stop, Progress* progress) const {
  MemoryBudget budget(launch, budget_);
  cpu::SharedOutput output{Detail(program, launch, {})};
  cpu::LaunchMemory memory(program.code, launch, cpu::Marks::none, budget);
  const Progress::Task task(progress, "Checking the order of accesses", launch.blocks());
  cpu::run_blocks(cpu::RunContext(program, launch, stop), memory, output, {.whole = true}, observers, task);
}

}  // namespace gridscope
