#pragma once

#include <string>
#include <vector>

#include "app/analysis/launch_code.hpp"
#include "app/ui/widgets.hpp"
#include "app/ui/workspace.hpp"

namespace gridscope::ui {

inline constexpr double bar_height = 52;

/// The choice of kernel, the launch, and the source with the values of the thread in focus.
class Sidebar {
 public:
  Sidebar();
  void show(Widgets& widgets, Workspace& workspace, const Box& box, const Story& story);
  void source(Widgets& widgets, const Workspace& workspace, const Box& box, const Story& story);

 private:
  void lesson_menu(Widgets& widgets, Workspace& workspace, const Box& box);

  std::vector<std::string> titles_;
  /// The last that there was, so that a half-typed expression does not take the source away.
  Listing listing_;
  bool copied_ = false;
};

}  // namespace gridscope::ui
