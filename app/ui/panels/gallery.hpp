#pragma once

#include <functional>
#include <memory>

#include "app/pipeline/preview.hpp"
#include "app/ui/controls/context.hpp"
#include "app/ui/state/job_queue.hpp"

namespace gridscope::ui {

/// Shows the workspace's lessons in groups, with a picture of each.
class Gallery {
 public:
  Gallery(SharedBudget budget, std::function<void()> wake) : budget_(std::move(budget)), wake_(std::move(wake)) {}
  ~Gallery() { close(); }

  void show(const Context& context, Box box);
  void close();
  bool working() const { return jobs_ && !jobs_->idle(); }

 private:
  struct Thumbnail {
    Preview preview;
    /// The figure was drawn in the theme that has this panel colour.
    Figure figure;
    Colour panel;
  };

  void start_previews();
  void card(const Context& context, std::size_t number, const Box& box);

  SharedBudget budget_;
  std::function<void()> wake_;
  std::shared_ptr<const std::vector<Lesson>> lessons_;
  std::vector<Thumbnail> thumbnails_;
  ProgramCache programs_;
  std::stop_source stop_;
  std::optional<JobQueue> jobs_;
};

}  // namespace gridscope::ui
