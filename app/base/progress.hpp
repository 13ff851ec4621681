#pragma once

#include <chrono>
#include <mutex>
#include <optional>
#include <string>
#include <string_view>

#include "app/base/dim3.hpp"

namespace gridscope {

/// An advance says how far a task has come.
struct Advance {
  std::string task;
  double share = 0;
  std::chrono::duration<double> spent{};

  /// Returns text such as "Running 1,024 threads: 37%, about 12 s left". The time is left out until there is something
  /// to judge it by.
  std::string text() const;
};

/// Workers report their progress here, and any thread may read it.
class Progress {
 public:
  /// A task lives as long as its work. With a null `Progress` it does nothing.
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

  /// Returns nothing unless a task has gone on long enough to be worth showing.
  std::optional<Advance> advance() const;

 private:
  mutable std::mutex mutex_;
  std::string task_;
  Count total_ = 0;
  Count done_ = 0;
  std::chrono::steady_clock::time_point started_;
};

}  // namespace gridscope
