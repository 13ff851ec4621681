#pragma once

#include <condition_variable>
#include <deque>
#include <functional>
#include <future>
#include <mutex>
#include <thread>

namespace gridscope::ui {

/// Runs jobs in order on a thread of its own. The destructor waits until all of them have run.
class JobQueue {
 public:
  /// A job returns what is left to do on the owner's thread.
  using FollowUp = std::function<void()>;

  /// `wake` is called from the queue's thread after each job.
  explicit JobQueue(std::function<void()> wake);

  void add(std::function<FollowUp()> job);
  /// A queue is idle when every job has run and been followed up.
  bool idle() const { return results_.empty(); }
  /// Follows up the jobs that have run. If a job threw, this throws the same, and the next call goes on after it.
  void follow_up();
  void wait() const;

 private:
  void run(const std::stop_token& quit);

  std::function<void()> wake_;
  std::deque<std::future<FollowUp>> results_;
  std::mutex mutex_;
  std::condition_variable_any added_;
  std::deque<std::packaged_task<FollowUp()>> waiting_;
  std::jthread thread_;
};

}  // namespace gridscope::ui
