#include "app/ui/state/job_queue.hpp"

namespace gridscope::ui {

JobQueue::JobQueue(std::function<void()> wake)
    : wake_(std::move(wake)), thread_([this](const std::stop_token& quit) { run(quit); }) {}

void JobQueue::add(std::function<FollowUp()> job) {
  const std::scoped_lock lock(mutex_);
  results_.push_back(waiting_.emplace_back(std::move(job)).get_future());
  added_.notify_one();
}

void JobQueue::follow_up() {
  while (!idle() && results_.front().wait_for(std::chrono::seconds(0)) == std::future_status::ready) {
    std::future<FollowUp> result = std::move(results_.front());
    results_.pop_front();
    result.get()();
  }
}

void JobQueue::wait() const {
  if (!idle()) results_.back().wait();
}

void JobQueue::run(const std::stop_token& quit) {
  for (std::unique_lock lock(mutex_); added_.wait(lock, quit, [&] { return !waiting_.empty(); }); lock.lock()) {
    std::packaged_task<FollowUp()> job = std::move(waiting_.front());
    waiting_.pop_front();
    lock.unlock();
    job();
    wake_();
  }
}

}  // namespace gridscope::ui
