#pragma once

#include <atomic>
#include <chrono>
#include <mutex>
#include <optional>
#include <string>
#include <string_view>

#include "app/base/ranges.hpp"

namespace gridscope {

/// An advance says how far a task has come.
struct Advance {
  std::string task;
  double share = 0;
  std::chrono::duration<double> spent{};
  /// The share means nothing for a task of unknown length.
  bool is_measured = true;
  /// This is the line of the loop that holds the task up, or 0.
  int loop_line = 0;
  /// A task that runs a whole launch has its grid, and the numbers of the blocks that are done.
  std::optional<Dim3> grid;
  Ranges blocks_done;

  /// Returns text such as "Running 1,024 threads: 37%, about 12 s left". The time is left out until there is something
  /// to judge it by.
  std::string text() const;
};

/// Workers report their progress here, and any thread may read it.
class Progress {
 public:
  /// A task lives as long as its work. With a null `Progress` it does nothing. One without a total is shown at once.
  class Task {
   public:
    Task(Progress* progress, std::string name, std::optional<Count> total);
    ~Task();
    Task(const Task&) = delete;
    Task& operator=(const Task&) = delete;

    void add(Count done) const;
    /// These blocks of the grid are done. That does not add to the count.
    void note_blocks(const Dim3& grid, const Range& blocks) const;

   private:
    Progress* progress_;
  };

  /// A loop on this line has taken many turns.
  void note_loop(int line) { loop_line_.store(line, std::memory_order_relaxed); }
  /// Returns nothing unless a task has gone on long enough to be worth showing.
  std::optional<Advance> advance() const;

 private:
  mutable std::mutex mutex_;
  std::string task_;
  std::optional<Count> total_ = 0;
  std::optional<Dim3> grid_;
  Ranges blocks_done_;
  std::atomic<int> loop_line_ = 0;
  std::chrono::steady_clock::time_point last_advanced_;
  Count done_ = 0;
  std::chrono::steady_clock::time_point started_;
};

}  // namespace gridscope
