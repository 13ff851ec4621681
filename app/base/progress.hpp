#pragma once

#include <chrono>
#include <mutex>
#include <optional>
#include <string>
#include <string_view>

#include "app/base/dim3.hpp"

namespace gridscope {

/// How far a task has come.
struct Advance {
  std::string task;
  double share = 0;
  std::chrono::duration<double> spent{};

  /// "Running 1,024 threads: 37%, about 12 s left". The time is left out until there is something to judge it by.
  std::string text() const;
};

/// Workers report to it, and any thread may look.
class Progress {
 public:
  /// Lasts as long as the work. With no `Progress` it does nothing.
  class Task {
   public:
    Task(Progress* progress, std::string name, Count total);
    ~Task();
    Task(const Task&) = delete;
    Task& operator=(const Task&) = delete;

    void add(Count done) const;

   private:
    Progress* progress_;
  };

  /// Empty unless a task has gone on long enough to be worth showing.
  std::optional<Advance> advance() const;

 private:
  mutable std::mutex mutex_;
  std::string task_;
  Count total_ = 0;
  Count done_ = 0;
  std::chrono::steady_clock::time_point started_;
};

}  // namespace gridscope
