#include "app/base/progress.hpp"

#include <fmt/format.h>

#include <cmath>

namespace gridscope {
namespace {

constexpr std::chrono::milliseconds unnoticed{300};
constexpr std::chrono::milliseconds held_up{500};

}  // namespace

std::string Advance::text() const {
  if (!is_measured) return task;
  std::string percent = fmt::format("{}: {:.0f}%", task, std::floor(share * 100));
  if (loop_line > 0) return fmt::format("{}, in the loop on line {}", percent, loop_line);
  if (share <= 0 || share >= 1) return percent;
  const double left = spent.count() * (1 - share) / share;
  if (left < 90) return fmt::format("{}, about {:.0f} s left", percent, std::ceil(left));
  if (left < 90 * 60) return fmt::format("{}, about {:.0f} min left", percent, left / 60);
  return fmt::format("{}, about {:.0f} h left", percent, left / 3600);
}

Progress::Task::Task(Progress* progress, std::string name, std::optional<Count> total) : progress_(progress) {
  if (progress_ == nullptr) return;
  const std::scoped_lock lock(progress_->mutex_);
  progress_->task_ = std::move(name);
  progress_->total_ = total;
  progress_->done_ = 0;
  progress_->loop_line_ = 0;
  progress_->grid_.reset();
  progress_->blocks_done_ = {};
  progress_->started_ = progress_->last_advanced_ = std::chrono::steady_clock::now();
}

Progress::Task::~Task() {
  if (progress_ == nullptr) return;
  const std::scoped_lock lock(progress_->mutex_);
  progress_->total_ = 0;
}

void Progress::Task::add(Count done) const {
  if (progress_ == nullptr) return;
  const std::scoped_lock lock(progress_->mutex_);
  progress_->done_ += done;
  if (done > 0) progress_->last_advanced_ = std::chrono::steady_clock::now();
}

void Progress::Task::note_blocks(const Dim3& grid, const Range& blocks) const {
  if (progress_ == nullptr) return;
  const std::scoped_lock lock(progress_->mutex_);
  progress_->grid_ = grid;
  progress_->blocks_done_.add(blocks);
}

std::optional<Advance> Progress::advance() const {
  const std::scoped_lock lock(mutex_);
  const auto now = std::chrono::steady_clock::now();
  if (total_ == 0 || (total_ && now - started_ < unnoticed)) return std::nullopt;
  const double share = total_ ? static_cast<double>(done_) / static_cast<double>(*total_) : 0;
  return Advance{
      task_, share,       now - started_, total_.has_value(), now - last_advanced_ > held_up ? loop_line_.load() : 0,
      grid_, blocks_done_};
}

}  // namespace gridscope
