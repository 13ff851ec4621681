#include "app/engine/cpu/cpu_engine.hpp"

#include <algorithm>
#include <atomic>
#include <iterator>

#include "app/base/error.hpp"
#include "app/base/parallel.hpp"
#include "app/engine/cpu/warp.hpp"
#include "app/engine/summary_layout.hpp"

namespace gridscope {
namespace cpu {
namespace {

/// Enough work for a worker to take at once: its marks and pages are then seldom another's too.
constexpr Count warps_per_piece = 512;
/// For the registers and local memory of all workers together.
constexpr Count worker_budget_bytes = Count{1} << 30;

std::vector<std::array<Lanes, axes>> thread_indices(const Launch& launch) {
  std::vector<std::array<Lanes, axes>> warps(launch.warps_per_block());
  for (Count thread = 0; thread < launch.block_size(); ++thread) {
    const Dim3 index = launch.thread_idx(thread);
    for (int axis = 0; axis < axes; ++axis) {
      warps[thread / record::warp_size][axis][thread % record::warp_size] = index[axis];
    }
  }
  return warps;
}

RunContext context_of(const Program& program, const Launch& launch, const std::stop_token& stop) {
  return {program.code, launch, program.conditions.size(), decode(program.code, launch), thread_indices(launch), stop};
}

/// Runs blocks, one after another, on one core.
class Worker {
 public:
  Worker(const RunContext& run, std::deque<PagedArray>& paged, Record& record, Observer* observer)
      : run_(run),
        record_(record),
        memory_(run.code, run.launch, paged, record.summary),
        totals_(run.conditions),
        observer_(observer) {
    warps_.reserve(run.launch.warps_per_block());
  }

  void run_block(Count block) {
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
  /// Returns those that have not ended. One that has makes way for the next, so its registers stay in the cache.
  std::span<Warp> start_warps(Count block) {
    WarpPlace place{
        .block = block, .block_idx = run_.launch.grid.size.position(block), .detail = record_.detail.place_of(block)};
    std::size_t resident = 0;
    for (Count left = record_.detail.block_size; left > 0; left -= record::warp_size, ++place.warp) {
      if (resident == warps_.size())
        warps_.emplace_back(run_, memory_, WarpRecorder(run_.launch, record_, totals_), observer_);
      Warp& warp = warps_[resident];
      place.width = static_cast<int>(std::min<Count>(left, record::warp_size));
      warp.start(place);
      warp.advance();
      if (!warp.ended()) ++resident;
    }
    return std::span(warps_).first(resident);
  }

  /// Every thread is at a barrier or gone.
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
  Record& record_;
  WorkerMemory memory_;
  Totals totals_;
  Observer* observer_;
  std::vector<Warp> warps_;
};

/// How many workers fit in `worker_budget_bytes`.
Count affordable_workers(const RunContext& run) {
  const auto frame = std::ranges::find(run.code.symbols, record::frame_region, &Symbol::region);
  const Count registers = std::ssize(run.decoded.initial) * Count{sizeof(Lanes)} * run.launch.warps_per_block();
  const Count local = frame == run.code.symbols.end() ? 0 : frame->bytes * run.launch.block_size();
  return std::max<Count>(worker_budget_bytes / (registers + local), 1);
}

/// Runs the whole launch, or else the record's detailed blocks, with at most one worker for each of `observers`, which
/// may be null. Returns the totals of each worker.
std::vector<Totals> run_blocks(const RunContext& run, std::deque<PagedArray>& paged, Record& record, bool whole,
                               std::span<Observer* const> observers) {
  const Count blocks = whole ? run.launch.blocks() : std::ssize(record.detail.blocks);
  const Count piece = ceil_div(warps_per_piece, run.launch.warps_per_block());
  const Count workers = std::min({std::ssize(observers), ceil_div(blocks, piece), affordable_workers(run)});
  std::vector<Totals> totals(workers, Totals(run.conditions));
  std::atomic<Count> next = 0;
  in_parallel(workers, 1, [&](int, Count number, Count) {
    try {
      Worker worker(run, paged, record, observers[number]);
      for (Count begin = next.fetch_add(piece); begin < blocks; begin = next.fetch_add(piece)) {
        if (run.stop.stop_requested()) throw Cancelled();
        for (Count i = begin; i < std::min(begin + piece, blocks); ++i)
          worker.run_block(whole ? i : record.detail.blocks[i]);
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
  Record record{request.whole ? empty_summary(program, launch) : Summary(),
                Detail(program, launch, request.detailed_blocks)};
  std::deque<cpu::PagedArray> paged(launch.arrays.begin(), launch.arrays.end());
  std::vector<cpu::Totals> all_totals = cpu::run_blocks(cpu::context_of(program, launch, request.stop), paged, record,
                                                        request.whole, std::vector<cpu::Observer*>(worker_count()));
  if (!request.whole) return record;

  std::vector<PrintCall> prints;
  for (cpu::Totals& totals : all_totals) {
    totals.add_to(record.summary);
    std::ranges::move(totals.prints, std::back_inserter(prints));
  }
  record.summary.printed = printed_lines(std::move(prints));
  for (std::size_t i = 0; i < paged.size(); ++i) paged[i].hand_over(record.summary.arrays[i]);
  fold_grains(program.code, launch, record.summary);
  return record;
}

void CpuEngine::observe(const Program& program, const Launch& launch, std::span<cpu::Observer* const> observers,
                        const std::stop_token& stop) {
  Record record{Summary(), Detail(program, launch, {})};
  std::deque<cpu::PagedArray> paged(launch.arrays.begin(), launch.arrays.end());
  cpu::run_blocks(cpu::context_of(program, launch, stop), paged, record, true, observers);
}

}  // namespace gridscope
