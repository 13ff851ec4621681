#pragma once

#include <atomic>
#include <string>

#include "app/trace/launch.hpp"

namespace gridscope {

/// What one launch may use of this much memory.
constexpr Count usable_share(Count bytes) { return bytes / 4 * 3; }
/// That share of this computer's.
Count host_budget();

/// The memory that one run has used of what it may.
class MemoryBudget {
 public:
  MemoryBudget(const Launch& launch, Count bytes, std::string whose = "this computer's");

  /// Takes what the launch needs whatever it does: a byte for each thread and element, and the arrays, of which
  /// the sparse ones only if `whole_arrays`. Throws, with the size and the limit, if that is too much.
  void take_certain(bool whole_arrays);
  /// For what only running shows. Any thread may call it.
  void take(Count bytes);
  Count left() const { return limit_ - used_; }
  [[noreturn]] void throw_spent() const;

 private:
  const Launch& launch_;
  Count limit_;
  std::string whose_;
  std::atomic<Count> used_ = 0;
};

}  // namespace gridscope
