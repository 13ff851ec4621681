#pragma once

#include <functional>
#include <memory>

#include "app/compile/program_cache.hpp"
#include "app/pipeline/previews.hpp"
#include "app/scene/files/lessons.hpp"
#include "app/ui/state/workspace.hpp"
#include "app/ui/widgets/widgets.hpp"

namespace gridscope::ui {

/// The lessons, and ahead of them a folder of the user's own scenes, in groups and with a picture of each.
class Gallery {
 public:
  explicit Gallery(std::function<void()> wake) : wake_(std::move(wake)) {}

  void show(Widgets& widgets, Workspace& workspace, Box box);
  /// The next `show` reads the folder again.
  void close() { previews_.reset(); }
  bool working() const { return previews_ && !previews_->done(); }

 private:
  struct Thumbnail {
    Figure figure;
    Colour paper;
  };

  void open(Workspace& workspace);
  void header(Widgets& widgets, Workspace& workspace, Box bar) const;
  void card(Widgets& widgets, Workspace& workspace, std::size_t number, const Box& box);

  std::function<void()> wake_;
  std::optional<std::filesystem::path> folder_;
  std::vector<Lesson> lessons_;
  std::vector<std::optional<Thumbnail>> thumbnails_;
  ProgramCache programs_;
  std::unique_ptr<Previews> previews_;
};

}  // namespace gridscope::ui
