#pragma once

#include <filesystem>
#include <map>
#include <optional>
#include <string>

#include "app/figure/pages/comparison.hpp"
#include "app/pipeline/pipeline.hpp"
#include "app/scene/document.hpp"
#include "app/ui/state/sweep.hpp"

namespace gridscope::ui {

/// Text in a field that is not, or not yet, the scene's value.
struct Draft {
  std::string text;
  /// Why it cannot be read; empty if it can.
  std::string complaint;
};

enum class Action : std::uint8_t {
  open,
  open_folder,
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

/// For a source that is a whole program.
struct ProgramControls {
  bool offered = false;
  bool has_run = false;
  bool running = false;
  /// Whether the timeline stands in place of the picture.
  bool shown = false;
  /// Which of its launches the scene is.
  std::string launch;
  bool to_run = false;
  bool to_stop = false;
};

/// What the window's panels share.
struct Workspace : Document {
  PipelineState results;
  /// Of the pinned launch, once it has run.
  std::shared_ptr<const FigureData> pinned_data;

  /// The place in the lecture.
  Count step = 0;
  bool presenting = false;
  /// How much larger than usual the type is while presenting.
  int type_steps = 0;
  bool listing_keys = false;
  /// Whether the gallery is open, and the user's folder that it shows.
  bool browsing = false;
  std::optional<std::filesystem::path> folder;
  std::optional<Sweep> sweep;
  ProgramControls program;
  /// While the steps view plays, in ImGui's time.
  std::optional<double> next_step_at;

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
  /// Whether one has the arrow keys.
  bool slider_focused = false;
  std::optional<Item> hovered;
  /// Whether the editor has the keyboard, and when it last changed the source, in ImGui's time.
  bool editing = false;
  double typed_at = -1;
  /// The line of source that the user is at in the editor, and the one that the PTX panel lights up; or 0.
  int pointed_line = 0;
  int linked_line = 0;

  /// Requests from one panel to another, taken when they are carried out.
  std::optional<Item> to_reveal;
  std::optional<Action> action;
  std::optional<std::filesystem::path> to_open;
  int line_to_reveal = 0;
  int line_to_keep = 0;
  /// In octaves.
  int to_zoom = 0;
  bool to_fit = false;
  bool to_stop = false;
  bool to_run_again = false;
  bool to_focus_go_to = false;

  /// A field that cannot be read, or else the pipeline's problem with the scene.
  std::optional<Problem> problem() const {
    for (const auto& [id, draft] : drafts) {
      if (!draft.complaint.empty()) return Problem{"That cannot be read as a size", draft.complaint};
    }
    return results.problem;
  }

  Document document() const {
    Document whole = static_cast<const Document&>(*this);
    whole.view.held.reset();
    return whole;
  }

  /// With the choices that the picture was made with, where the scene's own no longer apply to its source.
  Document document_as_run() const {
    Document whole = document();
    if (results.plan && results.scene == scene) whole.scene = results.plan->scene;
    return whole;
  }

  void load_lesson(const Document& lesson) {
    const FigureStyle style = figure;
    load(lesson);
    if (lesson.lecture.empty()) figure = style;
    if (!lesson.lecture.empty()) notice = {"PageDown steps through the lecture, and F5 presents it."};
    file.reset();
  }

  /// By value, as it may be one of the guide's own.
  void show(Slide next) {
    const Guide kept = guide;
    replace_scene(next.scene);
    slide() = std::move(next);
    guide = kept;
  }

  void load(const Document& document) {
    show(document.slide());
    figure = document.figure;
    lecture = document.lecture;
    guide = document.guide;
    browsing = false;
    // A step is known by its note, whatever has been tried since.
    const auto same = std::ranges::find(lecture, note, &Slide::note);
    step = same == lecture.end() ? 0 : same - lecture.begin();
  }

  /// Starts afresh with another kernel or shape.
  void replace_scene(Scene next) {
    if (next.lesson != scene.lesson && !next.lesson.empty()) guide = {};
    scene = std::move(next);
    drafts.clear();
    program.shown = false;
    sweep.reset();
    typing_grid = false;
    next_step_at.reset();
    view = {.kind = view.kind,
            .orbit = view.orbit,
            .labels = view.labels,
            .element_labels = view.element_labels,
            .flat = view.flat,
            .ptx = view.ptx,
            .card = view.card};
  }

  /// The view, with what a comparison chooses for it.
  View shown_view() const {
    return results.figure_data ? paired_views(*results.figure_data, pinned_data.get(), view).current : view;
  }

  /// An open question stays about its own thread.
  std::optional<Item> pointed_at() const {
    return hovered && view.question == Question::none ? hovered : view.selected;
  }

  void go_to(const Item& item) { view.selected = to_reveal = item; }
};

}  // namespace gridscope::ui
