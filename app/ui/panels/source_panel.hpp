#pragma once

#include "app/analysis/text/launch_code.hpp"
#include "app/ui/panels/arguments_panel.hpp"
#include "app/ui/state/workspace.hpp"
#include "app/ui/widgets/editor.hpp"

namespace gridscope::ui {

/// The choice of kernel, its arguments, its source to edit, and its launch as host code.
class SourcePanel {
 public:
  /// Takes what it needs off the top of `box`, which may be more than there is.
  void show(Widgets& widgets, Workspace& workspace, Box& box, const Explanation& explanation);
  /// Only to be read, in type that fits.
  void show_presenting(Widgets& widgets, const Workspace& workspace, const Box& box, const Explanation& explanation);

 private:
  void header(Widgets& widgets, Workspace& workspace, Box row);
  void take(Workspace& workspace, Editor::Edit edit) const;
  void remember(const Workspace& workspace);

  Editor editor_;
  ArgumentsPanel arguments_;
  /// The last that there was, so that half-typed text does not take the launch away.
  std::optional<Plan> plan_;
  bool copied_ = false;
};

}  // namespace gridscope::ui
