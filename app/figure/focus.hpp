#pragma once

#include <optional>
#include <vector>

#include "app/analysis/story.hpp"
#include "app/figure/layout.hpp"

namespace gridscope {

/// What lights up when the user points at a thread or an element.
struct Focus {
  /// The thread itself, or the element's owner.
  std::optional<Count> thread;
  /// Set in place of a thread for an element that none touched.
  std::optional<Count> untouched_element;
  /// Other threads known to write the element.
  std::vector<Count> rivals;
  std::vector<Count> elements;
};

/// With no item, or one that this launch does not have, the focus is on the launch's example thread.
Focus focus_on(const Picture& picture, const std::optional<Item>& item);

Story story_of(const Picture& picture, const Focus& focus);

/// Rings around the focus in each panel, and a line from the thread to its element.
void draw_focus(Pen& pen, const Layout& layout, const Focus& focus, const Colour& colour);

}  // namespace gridscope
