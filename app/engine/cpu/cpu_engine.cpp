#include "app/engine/cpu/cpu_engine.hpp"

#include <atomic>
#include <memory>

#include "app/base/error.hpp"
#include "app/base/parallel.hpp"
#include "app/engine/cpu/warp.hpp"
#include "app/engine/summary_layout.hpp"

namespace gridscope {
namespace cpu {
namespace {

/// Enough work for a worker to take at once: its marks and pages are then seldom another's too.
constexpr Count warps_per_piece = 512;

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
  Worker(const RunContext& run, std::deque<PagedArray>& paged, Record& record, Observer* observer = nullptr)
      : run_(run),
        detail_(record.detail),
        memory_(run.code, run.launch, paged, record.summary),
        totals_(run.conditions),
        observer_(observer) {
    // Without barriers each warp ends before the next starts, and one set of registers stays in the cache.
    const Count resident = run.decoded.has_barrier ? run.launch.warps_per_block() : 1;
    warps_.reserve(resident);
    for (Count i = 0; i < resident; ++i) {
      warps_.emplace_back(run, memory_, WarpRecorder(run.launch, record, totals_), observer);
    }
  }

  void run_block(Count block) {
    memory_.clear_for_block();
    if (observer_ != nullptr) observer_->begin_block(block);
    WarpPlace place{
        .block = block, .block_idx = run_.launch.grid.size.position(block), .detail = detail_.place_of(block)};
    bool waiting = false;
    for (Count left = detail_.block_size; left > 0; left -= record::warp_size, ++place.warp) {
      place.width = static_cast<int>(std::min<Count>(left, record::warp_size));
      Warp& warp = warps_[run_.decoded.has_barrier ? place.warp : 0];
      warp.start(place);
      waiting = warp.advance() || waiting;
    }
    // Each round ends with every thread at a barrier or gone, which is what lets the next one pass it.
    while (waiting) {
      if (observer_ != nullptr) report_barrier();
      waiting = false;
      for (Warp& warp : warps_) waiting = warp.advance() || waiting;
    }
    if (observer_ != nullptr) observer_->end_block();
  }

  const Totals& totals() const { return totals_; }

 private:
  void report_barrier() const {
    std::vector<BarrierWait> waits;
    for (const Warp& warp : warps_) warp.list_waits(waits);
    observer_->barrier(waits);
  }

  const RunContext& run_;
  const Detail& detail_;
  WorkerMemory memory_;
  Totals totals_;
  Observer* observer_;
  std::vector<Warp> warps_;
};

}  // namespace
}  // namespace cpu

Record CpuEngine::run(const Program& program, const Launch& launch, const RunRequest& request) {
  Record record{request.whole ? empty_summary(program, launch) : Summary(),
                Detail(program, launch, request.detailed_blocks)};
  const cpu::RunContext context = cpu::context_of(program, launch, request.stop);
  std::deque<cpu::PagedArray> paged(launch.arrays.begin(), launch.arrays.end());
  std::vector<std::unique_ptr<cpu::Worker>> workers(worker_count());

  const Count blocks = request.whole ? launch.blocks() : std::ssize(record.detail.blocks);
  in_parallel(blocks, ceil_div(cpu::warps_per_piece, launch.warps_per_block()),
              [&](int number, Count begin, Count end) {
                if (request.stop.stop_requested()) throw Cancelled();
                std::unique_ptr<cpu::Worker>& worker = workers[number];
                if (!worker) worker = std::make_unique<cpu::Worker>(context, paged, record);
                for (Count i = begin; i < end; ++i) worker->run_block(request.whole ? i : record.detail.blocks[i]);
              });

  if (!request.whole) return record;
  for (const std::unique_ptr<cpu::Worker>& worker : workers) {
    if (worker) worker->totals().add_to(record.summary);
  }
  for (std::size_t i = 0; i < paged.size(); ++i) record.summary.arrays[i].contents = paged[i].take_contents();
  fold_grains(program.code, launch, record.summary);
  return record;
}

void CpuEngine::observe(const Program& program, const Launch& launch, std::span<cpu::Observer* const> observers,
                        const std::stop_token& stop) {
  Record record{Summary(), Detail(program, launch, {})};
  const cpu::RunContext context = cpu::context_of(program, launch, stop);
  std::deque<cpu::PagedArray> paged(launch.arrays.begin(), launch.arrays.end());
  const Count piece = ceil_div(cpu::warps_per_piece, launch.warps_per_block());
  const Count blocks = launch.blocks();
  std::atomic<Count> next = 0;
  in_parallel(std::min(std::ssize(observers), ceil_div(blocks, piece)), 1, [&](int, Count number, Count) {
    try {
      cpu::Worker worker(context, paged, record, observers[number]);
      for (Count begin = next.fetch_add(piece); begin < blocks; begin = next.fetch_add(piece)) {
        if (stop.stop_requested()) throw Cancelled();
        for (Count block = begin; block < std::min(begin + piece, blocks); ++block) worker.run_block(block);
      }
    } catch (...) {
      next = blocks;
      throw;
    }
  });
}

}  // namespace gridscope
