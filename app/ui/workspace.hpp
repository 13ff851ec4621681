#pragma once

#include <map>
#include <optional>
#include <string>

#include "app/figure/view.hpp"
#include "app/pipeline/pipeline.hpp"

namespace gridscope::ui {

/// Text in a field that is not, or not yet, the scene's value.
struct Draft {
  std::string text;
  /// Why it cannot be read; empty if it can.
  std::string complaint;
};

/// What the window's panels share.
struct Workspace {
  Scene scene;
  View view;
  Results results;

  /// By the field's id.
  std::map<std::string, Draft> drafts;
  /// The user asked for fields to type the grid's expressions in, whatever those hold just now.
  bool typing_grid = false;
  /// Whether a slider of the launch is held.
  bool dragging = false;
  std::optional<Item> hovered;

  /// Requests from one panel to another, taken when they are carried out.
  std::optional<Item> to_reveal;
  bool to_fit = false;
  bool to_focus_go_to = false;

  /// A field that cannot be read, or else the pipeline's problem with the scene.
  std::optional<Problem> problem() const {
    for (const auto& [id, draft] : drafts) {
      if (!draft.complaint.empty()) return Problem{"That cannot be read as a size", draft.complaint};
    }
    return results.problem;
  }

  /// Starts afresh with another kernel or shape.
  void replace_scene(Scene next) {
    scene = std::move(next);
    drafts.clear();
    typing_grid = false;
    view = {.orbit = view.orbit, .labels = view.labels};
  }

  void go_to(const Item& item) { view.selected = to_reveal = item; }
};

}  // namespace gridscope::ui
