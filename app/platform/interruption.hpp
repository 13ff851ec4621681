#pragma once

#include <atomic>
#include <chrono>
#include <stop_token>
#include <thread>

namespace gridscope {

/// While this object lives, Ctrl+C and a request to terminate ask for a stop and do not end this process. So does the
/// end of a time limit.
class Interruption {
 public:
  Interruption();
  ~Interruption();
  Interruption(const Interruption&) = delete;
  Interruption& operator=(const Interruption&) = delete;

  std::stop_token token() const { return source_.get_token(); }
  /// The time counts from now.
  void limit_time(std::chrono::duration<double> limit);
  bool timed_out() const { return timed_out_; }

 private:
  using Clock = std::chrono::steady_clock;

  std::stop_source source_;
  std::atomic<Clock::time_point> deadline_ = Clock::time_point::max();
  std::atomic<bool> timed_out_ = false;
  std::jthread watcher_;
};

}  // namespace gridscope
