#pragma once

#include <filesystem>
#include <functional>
#include <future>
#include <optional>
#include <string>
#include <thread>

#include "app/platform/file_watch.hpp"
#include "app/scene/edit/history.hpp"
#include "app/scene/files/kept_work.hpp"
#include "app/ui/gl/desktop.hpp"
#include "app/ui/state/workspace.hpp"
#include "app/ui/widgets/widgets.hpp"

namespace gridscope::ui {

/// Carries out the workspace's `action`: opening, saving, exporting, copying, undo and redo. It also keeps unsaved
/// work.
class FileActions {
 public:
  /// With `resume`, the workspace takes up the last run's work; else that is one undo away.
  FileActions(Workspace& workspace, EngineChoice engine, bool resume, std::function<void()> wake);

  /// Once a frame. `at_rest` says that no drag or typing is under way, so that a change is a whole one.
  void update(Widgets& widgets, const Box& stage, bool at_rest);
  void open(const std::filesystem::path& file);
  /// Takes the source from this file whenever it is saved, for as long as the scene is that file's.
  void follow(const std::filesystem::path& file);
  /// That file, while the scene is its.
  std::optional<std::filesystem::path> source_file() const;
  /// Keeps a change that was still being typed.
  void close();

  /// Whether a figure is being made or a dialog is open.
  bool working() const { return job_.valid() || (asked_for_ && !typed_); }
  bool serve_desktop() { return desktop_.serve(); }

 private:
  /// Returns whether the workspace has changed.
  bool record();
  void keep();
  void take_followed();
  void begin(Action action);
  void ask_for_file(Action action, const std::filesystem::path& suggestion);
  void finish(Action action, const std::string& answer);
  void prompt(Widgets& widgets, const Box& stage);
  void save(const std::filesystem::path& file);
  /// To `file`, or with none to the clipboard.
  void start_export(const std::filesystem::path& file);
  void remember(const std::filesystem::path& file);
  /// Turns what `action` throws into a notice.
  void guarded(const std::function<void()>& action);

  Workspace& workspace_;
  EngineChoice engine_;
  std::function<void()> wake_;
  std::optional<FileWatch> followed_;
  History history_;
  WorkKeeper keeper_;
  Desktop desktop_;
  bool keeping_failed_ = false;

  /// The action that waits for an answer, and the answer so far if it is being typed.
  std::optional<Action> asked_for_;
  std::optional<std::string> typed_;
  std::string suggestion_;
  /// A file that the user has been told exists.
  std::string may_replace_;

  /// Gives what is left to do on the window's thread.
  std::future<std::function<void()>> job_;
  std::jthread worker_;
};

}  // namespace gridscope::ui
