#pragma once

#include <functional>
#include <memory>

#include "app/compile/program_cache.hpp"
#include "app/pipeline/previews.hpp"
#include "app/ui/controls/context.hpp"

namespace gridscope::ui {

/// Shows the workspace's lessons in groups, with a picture of each.
class Gallery {
 public:
  Gallery(SharedBudget budget, std::function<void()> wake) : budget_(std::move(budget)), wake_(std::move(wake)) {}

  void show(const Context& context, Box box);
  void close() { previews_.reset(); }
  bool working() const { return previews_ && !previews_->done(); }

 private:
  struct Thumbnail {
    Figure figure;
    Colour paper;
  };

  void start_previews();
  void card(const Context& context, std::size_t number, const Box& box);

  SharedBudget budget_;
  std::function<void()> wake_;
  std::shared_ptr<const std::vector<Lesson>> lessons_;
  std::vector<std::optional<Thumbnail>> thumbnails_;
  ProgramCache programs_;
  std::unique_ptr<Previews> previews_;
};

}  // namespace gridscope::ui
