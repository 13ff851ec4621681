#pragma once

#include "app/ui/controls/context.hpp"

namespace gridscope::ui {

inline constexpr double ptx_panel_width = 340;

/// Shows the kernel's PTX. Pointing at a line of the PTX or of the source lights up the matching lines in the other.
class PtxPanel {
 public:
  void show(const Context& context, Box box);

 private:
  /// The panel last scrolled to the PTX of this source line.
  int followed_line_ = 0;
};

}  // namespace gridscope::ui
