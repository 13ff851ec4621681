#pragma once

#include <filesystem>
#include <map>
#include <optional>
#include <set>
#include <string>

#include "app/marking/mark.hpp"
#include "app/pipeline/pipeline.hpp"
#include "app/scene/edit/work.hpp"
#include "app/scene/files/kept_progress.hpp"
#include "app/scene/files/lessons.hpp"
#include "app/ui/state/program_state.hpp"
#include "app/ui/state/sweep.hpp"

namespace gridscope::ui {

/// The mode says what fills the window.
enum class Mode : std::uint8_t { picture, timeline, export_panel, presenting, gallery };

/// A draft is the text in a size field while it is being typed, or while it cannot be read.
struct Draft {
  std::string text;
  std::string error;
  bool operator==(const Draft&) const = default;
};

/// A notice tells the user what an action did.
struct Notice {
  std::string text;
  bool failure = false;
};

/// A prompt asks the user for one line of text.
struct Prompt {
  std::string title;
  std::string text;
  /// This takes the answer. It is empty where the answer is a file's name.
  std::function<void(Work&, const std::string&)> accept;
};

struct ExerciseState {
  /// The mark is that of the last source that was marked. While `is_marking` holds, the source on show is newer.
  std::shared_ptr<const Mark> mark;
  bool is_marking = false;
  ExerciseProgress progress;
  /// The source follows this file, which the student edits in another program.
  std::filesystem::path file;
};

/// The workspace is the state that the panels draw. Panels only read it, and the `Controller` changes it.
struct Workspace : Work {
  Mode mode = Mode::picture;
  Mode mode_behind_gallery = Mode::picture;
  /// Each step makes the text larger while presenting.
  int text_size_steps = 0;
  bool listing_keys = false;
  /// The lecturer's buttons are shown on request, and always in a lecture or while presenting.
  bool teaching = false;
  /// The next click chooses the number to ask the audience about.
  bool picking_number = false;
  std::optional<Prompt> prompt;
  Notice notice;
  std::string go_to_error;

  PipelineState results;
  /// This is up to date whenever the boundary check is off.
  std::string source_without_guard;
  /// The results have been out of date for long enough to say so.
  bool is_slow = false;
  std::shared_ptr<const FigureData> pinned_data;
  ProgramState program;
  ExerciseState exercise;
  std::optional<Sweep> sweep;
  /// While the picture plays, this is the time of its next step, in seconds.
  std::optional<double> next_step_at;

  std::shared_ptr<const std::vector<Lesson>> lessons;
  /// The gallery shows the exercises in place of the lessons. The set has the progress keys of those that are passed.
  bool lists_exercises = false;
  std::set<std::string> passed_exercises;
  std::vector<std::filesystem::path> recent;
  bool can_undo = false;
  bool can_redo = false;
  std::string export_ending = ".pdf";
  /// If this is set, an export has a frame, a page or a file for each step.
  std::optional<Animation> export_frames;

  /// The key is the id of the field.
  std::map<std::string, Draft> drafts;
  /// The grid has fields for expressions even if it could be shown with sliders.
  bool typing_grid = false;
  /// This goes up whenever another scene takes the place of the one on show.
  Count scene_serial = 0;

  Mode mode_without_gallery() const { return mode == Mode::gallery ? mode_behind_gallery : mode; }
  bool shows_source_beside() const { return view.panels.source.value_or(figure.source); }
  const std::string& shown_source() const { return scene.guarded ? scene.source : source_without_guard; }
  /// The switch of the boundary check goes away once the user has deleted that check.
  bool has_guard() const {
    return !scene.guard.empty() &&
           (results.has_guard || !scene.guarded || !results.scene || results.scene->guard != scene.guard);
  }
  /// Returns the error of a field that cannot be read, or else the pipeline's problem with the scene.
  std::optional<Problem> problem() const;
  /// Returns the view with the choices that a comparison makes for it.
  View shown_view() const;
  /// Returns the place of the experiment on show, or the number of experiments if none is on show.
  Count current_experiment() const;

  /// Returns a copy in which the lecture's current step has all the changes made to it.
  Work work() const;
  /// Returns the same as `work`, but with the choices that the launch ran with, where those differ from the scene's
  /// own.
  Work work_as_run() const;

  /// Puts another kernel or shape in place. The view keeps only its general options.
  void replace_scene(Scene next);
  void show(Slide next);
  void load(const Work& next);
  /// Does nothing if the lecture has no such step.
  void go_to_step(Count number);
  /// Deletes the current step, and shows the one that takes its place.
  void delete_step();
  /// Goes back to the launch that the sweep started from.
  void end_sweep();
};

/// Returns a scene of this source, with the same title and kernel, and with all else left to gridscope.
Scene started_afresh(const Scene& scene, std::string source);

}  // namespace gridscope::ui
