#pragma once

#include <span>

#include "app/engine/cpu/decode.hpp"
#include "app/engine/cpu/watch/observer.hpp"
#include "app/engine/cpu/watch/watch_record.hpp"
#include "app/engine/engine.hpp"
#include "app/engine/memory_budget.hpp"

namespace gridscope {

/// Interprets the kernel's PTX a warp at a time, with the blocks spread over all cores.
class CpuEngine final : public Engine {
 public:
  explicit CpuEngine(SharedBudget budget = {}, cpu::Pace pace = usual_pace())
      : budget_(std::move(budget)), pace_(pace) {}

  /// The engine is tuned unless `GRIDSCOPE_CPU` is `plain`.
  static cpu::Pace usual_pace();
  bool is_tuned() const { return pace_ == cpu::Pace::tuned; }

  Record run(const Program& program, const Launch& launch, const RunRequest& request) override;

  /// Runs the whole launch from the initial contents and watches it in place of recording it. Each observer has a
  /// worker to itself, which takes blocks in ascending order. Throws `Cancelled` soon after `stop`, and whatever an
  /// observer throws.
  WatchRecord observe(const Program& program, const Launch& launch, std::span<cpu::Observer* const> observers,
                      const std::stop_token& stop, Progress* progress = nullptr) const;
  /// Records a whole launch and watches it too, in one run.
  std::pair<Record, WatchRecord> run_observed(const Program& program, const Launch& launch, const RunRequest& request,
                                              std::span<cpu::Observer* const> observers) const;

 private:
  SharedBudget budget_;
  cpu::Pace pace_;
};

}  // namespace gridscope
