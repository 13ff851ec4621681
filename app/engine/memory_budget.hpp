#pragma once

#include <atomic>
#include <condition_variable>
#include <memory>
#include <mutex>
#include <stop_token>
#include <string>

#include "app/trace/launch.hpp"

namespace gridscope {

/// Returns the part of this much memory that launches may use.
constexpr Count usable_share(Count bytes) { return bytes / 4 * 3; }
/// Returns the usable share of this computer's memory.
Count host_budget();

/// The memory that several engines may use between them. A copy refers to the same budget.
class SharedBudget {
 public:
  SharedBudget() : SharedBudget(host_budget()) {}
  SharedBudget(Count bytes) : state_(std::make_shared<State>(bytes)) {}

 private:
  friend class MemoryBudget;
  struct State {
    explicit State(Count bytes) : limit(bytes) {}
    Count limit;
    std::atomic<Count> used = 0;
    std::mutex mutex;
    std::condition_variable_any released;
  };
  std::shared_ptr<State> state_;
};

/// Says how an engine holds the arrays for which `Array::is_sparse` is true.
enum class SparseArrays : std::uint8_t { whole, touched_pages };

/// One run's part of a shared budget. The part is given back when the run ends.
class MemoryBudget {
 public:
  MemoryBudget(const Launch& launch, const SharedBudget& shared, std::string whose = "this computer's");
  ~MemoryBudget();
  MemoryBudget(const MemoryBudget&) = delete;
  MemoryBudget& operator=(const MemoryBudget&) = delete;

  /// Takes what the launch needs whatever it does: its arrays, and a byte for each thread and element. Waits while
  /// other runs hold that memory. Throws, with the size and the limit, if the whole budget is too small.
  void reserve(SparseArrays sparse_arrays, const std::stop_token& stop);
  /// Takes memory that the launch turns out to need as it runs, or throws. Any thread may call this.
  void take(Count bytes);
  Count left() const { return shared_->limit - shared_->used; }
  [[noreturn]] void throw_spent() const;

 private:
  const Launch& launch_;
  std::shared_ptr<SharedBudget::State> shared_;
  std::string whose_;
  std::atomic<Count> used_ = 0;
};

}  // namespace gridscope
