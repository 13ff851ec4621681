#pragma once

#include "app/analysis/text/launch_code.hpp"
#include "app/ui/sidebar/arguments_panel.hpp"
#include "app/ui/widgets/editor.hpp"

namespace gridscope::ui {

/// Shows the choice of kernel, its arguments, its source in an editor, and its launch as host code.
class SourcePanel {
 public:
  /// Cuts the room it needs off the top of `box`, even if `box` has less.
  void show(const Context& context, Box& box, const Explanation& explanation);
  /// Shows the source without the editor, at a size that fits.
  void show_presenting(const Context& context, const Box& box, const Explanation& explanation);
  /// Returns ImGui's time of the last edit.
  double typed_at() const { return typed_at_; }

  Editor editor;

 private:
  void header(const Context& context, Box row);
  void remember(const Workspace& workspace);

  ArgumentsPanel arguments_;
  /// The last good plan is kept, so that half-typed text does not take the launch away.
  std::optional<Plan> plan_;
  bool copied_ = false;
  double typed_at_ = -1;
};

}  // namespace gridscope::ui
