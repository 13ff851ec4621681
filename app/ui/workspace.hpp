#pragma once

#include <filesystem>
#include <map>
#include <optional>
#include <string>

#include "app/pipeline/pipeline.hpp"
#include "app/scene/document.hpp"

namespace gridscope::ui {

/// Text in a field that is not, or not yet, the scene's value.
struct Draft {
  std::string text;
  /// Why it cannot be read; empty if it can.
  std::string complaint;
};

enum class Action : std::uint8_t {
  open,
  save,
  save_as,
  export_figure,
  copy_picture,
  copy_command,
  edit_note,
  undo,
  redo
};

/// The outcome of an action, in a sentence.
struct Notice {
  std::string text;
  bool failure = false;
};

/// What the window's panels share.
struct Workspace {
  Scene scene;
  View view;
  FigureStyle figure;
  std::string note;
  Results results;

  /// Where the scene was last saved or opened from.
  std::optional<std::filesystem::path> file;
  std::vector<std::filesystem::path> recent;
  bool can_undo = false;
  bool can_redo = false;
  /// Whether the export panel is open, and the format chosen there.
  bool exporting = false;
  std::string export_ending = ".pdf";
  Notice notice;

  /// By the field's id.
  std::map<std::string, Draft> drafts;
  /// The user asked for fields to type the grid's expressions in, whatever those hold just now.
  bool typing_grid = false;
  /// Whether a slider of the launch is held.
  bool dragging = false;
  std::optional<Item> hovered;

  /// Requests from one panel to another, taken when they are carried out.
  std::optional<Item> to_reveal;
  std::optional<Action> action;
  std::optional<std::filesystem::path> to_open;
  bool to_fit = false;
  bool to_focus_go_to = false;

  /// A field that cannot be read, or else the pipeline's problem with the scene.
  std::optional<Problem> problem() const {
    for (const auto& [id, draft] : drafts) {
      if (!draft.complaint.empty()) return Problem{"That cannot be read as a size", draft.complaint};
    }
    return results.problem;
  }

  Document document() const {
    Document whole{scene, view, figure, note};
    whole.view.held.reset();
    return whole;
  }

  void load(const Document& document) {
    replace_scene(document.scene);
    view = document.view;
    figure = document.figure;
    note = document.note;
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
