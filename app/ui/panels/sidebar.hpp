#pragma once

#include "app/analysis/text/explanation.hpp"
#include "app/ui/panels/source_panel.hpp"

namespace gridscope::ui {

inline constexpr double bar_height = 52;

/// The lesson, the launch, and the source with the values of the thread in focus.
class Sidebar {
 public:
  void show(Widgets& widgets, Workspace& workspace, const Box& box, const Explanation& explanation);
  /// Wider for source with long lines, but never while it is being typed in, and only as far as the picture can spare.
  double width(const Workspace& workspace, double window_width);

  SourcePanel source;

 private:
  std::size_t longest_line_ = 0;
};

}  // namespace gridscope::ui
