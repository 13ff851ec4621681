#pragma once

#include "app/ui/state/file_commands.hpp"
#include "app/ui/state/file_survey.hpp"

namespace gridscope::ui {

/// This part of the controller runs the source as a whole program, and turns one of its launches into the scene. Only
/// opening or saving a source file starts a run unasked, and that run is confined.
class ProgramCommands {
 public:
  ProgramCommands(Workspace& workspace, FileCommands& files, EngineSetup engine, std::function<void()> wake)
      : workspace_(workspace), files_(files), engine_(std::move(engine)), wake_(std::move(wake)) {}
  ~ProgramCommands() { survey_stop_.request_stop(); }

  /// Acts on a file that has been opened, or on a source file that has been saved.
  void follow_files();
  /// Runs the program as the editor has it.
  void run(Rights rights, Toolchain toolchain = Toolchain::as_it_is);
  void stop();
  void choose_launch(std::size_t number);
  /// Ends the run and drops all that is known about the program.
  void forget();
  /// Copies the run's progress into the workspace.
  void update();
  /// Works out whose launch the scene is.
  void update_origin();
  bool working() const { return !surveys_.idle() || workspace_.program.busy(); }

 private:
  /// While a run is awaited, this says what will become of the scene.
  struct Wait {
    /// The user has not changed the scene for as long as it equals this.
    Scene scene;
    /// The scene only stands in for the program's launch, so it leaves no step of undo.
    bool is_stand_in = false;
    /// The user chose a scene that is none of the program's launches, and it stays.
    bool keeps_scene = false;
    /// The file has this new text. The scene gets it together with the new launch.
    std::optional<std::string> saved_source;
  };
  /// The scene came from this launch of an earlier run.
  struct EarlierLaunch {
    Scene scene;
    Count number = 0;
  };

  void take_opened(const OpenedFile& opened);
  void take_saved(std::string source);
  /// Starts a confined run, if the file has a `main` and can be confined. `opened` is the scene of a file that has just
  /// been opened.
  void survey(const std::optional<Scene>& opened);
  void take_survey(const FileSurvey& survey, const std::optional<Scene>& opened);
  void look_for_kernel_with_error(Scene opened);
  void drop_run();
  void start(Rights rights, Toolchain toolchain);
  void take_run(const ProgramRun& run);
  void take_launch();
  void open_awaited(const Scene& next);
  /// Ends the wait, when no launch will come.
  void give_up_waiting();
  /// The timeline stays open, as the user did not ask for this scene.
  void show(Scene scene);
  bool stems_from_earlier_launch() const;
  /// Says whether the awaited launch would replace nothing that the user has made since.
  bool may_replace_scene() const;

  Workspace& workspace_;
  FileCommands& files_;
  EngineSetup engine_;
  std::function<void()> wake_;

  bool runs_when_saved_ = false;
  /// This is the file that was last built, or that is about to be.
  std::optional<SourceFile> file_;
  KeptBuild kept_build_;
  std::unique_ptr<ProgramSession> session_;
  std::string title_;
  /// The command line asked for this kernel.
  std::string named_kernel_;
  /// The scene had this source when the program started or a launch was last chosen.
  std::string source_;
  std::optional<Wait> wait_;
  std::optional<EarlierLaunch> earlier_;
  bool host_code_was_worst_ = false;
  /// These launches of the run have been made into scenes.
  std::map<std::size_t, Scene> scenes_;
  std::size_t last_chosen_ = 0;
  Count chosen_for_serial_ = 0;
  /// This scene has been put in place, and its picture has not come yet.
  std::optional<Scene> undrawn_;

  /// Only the jobs of `surveys_` use the cache.
  ProgramCache programs_;
  std::stop_source survey_stop_;
  JobQueue surveys_{wake_};
};

}  // namespace gridscope::ui
