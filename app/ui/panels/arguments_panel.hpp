#pragma once

#include "app/launch/assumptions.hpp"
#include "app/ui/state/workspace.hpp"
#include "app/ui/widgets/widgets.hpp"

namespace gridscope::ui {

/// What gridscope has assumed about the kernel's arguments, with a field for each. A guess is grey in its field, and
/// comes back when the field is emptied.
class ArgumentsPanel {
 public:
  bool open = false;

  /// Takes what it needs off the top of `box`. Closed, it sums up a kernel of the user's own in a line or two.
  void show(Widgets& widgets, Workspace& workspace, Box& box);

 private:
  void summary(Widgets& widgets, Box& box);
  void field(Widgets& widgets, Scene& scene, const Assumption& assumption, const Box& box);
  void scalar(Widgets& widgets, Workspace& workspace, const Assumption& assumption, Box row);
  void contents(Widgets& widgets, Scene& scene, const Assumption& assumption, Box box);

  /// Those of the last launch that could be bound.
  std::vector<Assumption> assumptions_;
  /// The field that is being typed in, and its text.
  std::string typing_in_;
  std::string typed_;
};

}  // namespace gridscope::ui
