#pragma once

// Panels and keys send these commands, and the `Controller` carries them out.

#include <functional>
#include <variant>

#include "app/ui/state/workspace.hpp"

namespace gridscope::ui {

enum class Action : std::uint8_t {
  escape,
  dismiss_messages,
  toggle_keys,
  toggle_guard,
  toggle_pin,
  toggle_play,
  toggle_build_up,
  toggle_source,
  add_step,
  /// This takes the text on the clipboard as a new kernel.
  paste_kernel,
  go_to_first_filtered,
  go_to_first_finding,
  start_go_to,
  fit,
  stop_launch,
  run_launch_again,
  use_nearest_launch,
  apply_remedy,
  /// Only this action starts to run host code with the user's rights.
  run_program,
  /// The program gets the rights that it had in its last run.
  run_program_again,
  install_toolchain,
  stop_program,
  confirm_prompt
};

enum class FileAction : std::uint8_t {
  open,
  open_folder,
  save,
  save_as,
  export_figure,
  copy_picture,
  copy_command,
  /// `ChooseDataFile` starts this one.
  open_data,
  /// These two ask for the file that an attempt should follow, and for that of a handout.
  choose_attempt_file,
  save_handout,
  undo,
  redo
};

enum class ExerciseAction : std::uint8_t {
  toggle_list,
  show_hint,
  show_failure,
  start_over,
  next,
  /// The rest are for the author of an exercise.
  make,
  edit_task,
  add_hint,
  edit_tolerance,
  toggle_budgets
};

/// Enters the mode, or leaves it if the window is in it.
struct ToggleMode {
  Mode mode;
};

/// Moves forward (1) or back (-1) through something that has an order.
struct Move {
  enum class Through : std::uint8_t {
    /// This shows an open question's answer, or else moves through the lecture, the view or the build-up.
    presentation,
    experiments,
    views,
    /// These are the view's warps, accesses, blocks or lines.
    view_items,
    /// These are the view's divergent warps, requests or barriers.
    view_strides,
    threads,
    blocks,
    zoom_levels,
    text_sizes
  };
  Through through;
  int direction;
};

/// Makes a small change to the workspace, or only to its document. A change with rules to follow has its own command.
struct Edit {
  std::function<void(Workspace&)> apply;
};
struct SetRank {
  Scene (*with_rank)(const Scene&, int);
  int rank;
};
struct ChooseGrid {
  GridChoice grid;
  bool as_expressions = false;
};
struct EditSource {
  std::string text;
  bool is_new_kernel = false;
};
/// Applies a finding's fix, or an answer to its question.
struct ApplyChange {
  Change change;
};

/// Asks the audience this question, or takes back the question that is open.
struct ToggleQuestion {
  Question question;
};
/// Prompts for words that belong to the picture or the step.
struct EditWords {
  enum class Part : std::uint8_t { note, headline, pinned_name, own_name };
  Part part;
};
struct ToggleSweep {
  Shape Scene::* part;
};
struct ShowFinding {
  Finding finding;
};
struct ShowLine {
  int line;
};
struct GoTo {
  Item item;
};
struct GoToNamed {
  std::string name;
};
struct ChooseLaunch {
  std::size_t number;
};

struct CopyText {
  std::string text;
};
struct OpenLesson {
  Document lesson;
};
/// The path is a file's or a folder's. A picture or a table fills the array, or else the first that the kernel reads.
struct OpenPath {
  std::filesystem::path path;
  std::string array;
};
struct ChooseDataFile {
  std::string array;
};
struct DialogResult {
  /// This is false where the system has no file dialog.
  bool shown;
  /// This is empty if the user cancelled.
  std::filesystem::path file;
};

using Command =
    std::variant<Action, FileAction, ExerciseAction, ToggleMode, Move, Edit, SetRank, ChooseGrid, EditSource,
                 ApplyChange, ToggleQuestion, EditWords, ToggleSweep, ShowFinding, ShowLine, GoTo, GoToNamed,
                 ChooseLaunch, CopyText, OpenLesson, OpenPath, ChooseDataFile, DialogResult, Notice>;

/// The front end does the parts of a command that need a real window.
class Frontend {
 public:
  virtual ~Frontend() = default;

  virtual void reveal(const Item& item) = 0;
  virtual void reveal_line(int line) = 0;
  virtual void zoom(int octaves) = 0;
  virtual void fit() = 0;
  virtual void focus_go_to() = 0;
  /// The answer comes back later, as a `DialogResult`.
  virtual void ask_for_file(FileAction action, const std::filesystem::path& suggestion) = 0;
  virtual std::string clipboard_text() = 0;
  virtual void copy_text(const std::string& text) = 0;
  virtual void copy_png(std::string png) = 0;
};

}  // namespace gridscope::ui
