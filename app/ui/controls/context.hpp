#pragma once

#include "app/ui/state/commands.hpp"
#include "app/ui/widgets/widgets.hpp"

namespace gridscope::ui {

/// In each frame, the panels note here which of them has the pointer or the keyboard. The controller never reads it.
struct InputState {
  std::optional<Item> hovered;
  bool dragging_slider = false;
  bool slider_has_keys = false;
  bool editor_has_keys = false;
  /// Lines count from 1, and 0 means none. The user points at the first line, and the PTX panel lights up the second.
  int pointed_line = 0;
  int linked_line = 0;

  /// While a question is open, the pointer does not take the focus from the selected thread.
  std::optional<Item> pointed_at(const View& view) const {
    return hovered && view.question == Question::none ? hovered : view.selected;
  }
};

/// A panel draws the workspace with the widgets. To change anything it sends a command, which is carried out after all
/// panels are drawn.
struct Context {
  Widgets& widgets;
  const Workspace& workspace;
  InputState& input;
  const std::function<void(Command)> send;
};

}  // namespace gridscope::ui
