#pragma once

#include "app/analysis/text/explanation.hpp"
#include "app/ui/sidebar/source_panel.hpp"

namespace gridscope::ui {

/// Shows the lesson, the launch, and the source with the values of the thread in focus.
class Sidebar {
 public:
  void show(const Context& context, const Box& box, const Explanation& explanation);
  /// The sidebar is wider for a source with long lines, if the picture can spare the room. Typing does not change it.
  double width(const Context& context, double window_width);

  SourcePanel source;

 private:
  std::size_t longest_line_ = 0;
};

}  // namespace gridscope::ui
