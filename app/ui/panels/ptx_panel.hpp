#pragma once

#include "app/ui/state/workspace.hpp"
#include "app/ui/widgets/widgets.hpp"

namespace gridscope::ui {

inline constexpr double ptx_panel_width = 340;

/// The kernel's PTX. Pointing at a line of it or of the source lights up its counterpart.
class PtxPanel {
 public:
  void show(Widgets& widgets, Workspace& workspace, Box box);

 private:
  /// The line of source that it last scrolled to.
  int followed_line_ = 0;
};

}  // namespace gridscope::ui
