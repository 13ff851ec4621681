#pragma once

#include <utility>

#include "app/platform/file_watch.hpp"
#include "app/scene/edit/history.hpp"
#include "app/ui/state/commands.hpp"
#include "app/ui/state/job_queue.hpp"
#include "app/ui/state/opening.hpp"

namespace gridscope::ui {

/// A file has taken the place of the work.
struct OpenedFile {
  /// This is false if the command line asked not to run the file's `main`.
  bool run_main = true;
};

/// This part of the controller opens, saves, exports, undoes and keeps the work. Files are written on other threads. A
/// function that fails throws a sentence for the user.
class FileCommands {
 public:
  /// Loads the opening's document or the last run's work. The other of the two is one undo away.
  FileCommands(Workspace& workspace, Frontend& frontend, const Opening& opening, EngineSetup engine,
               std::function<void()> wake);
  ~FileCommands() { stop_export(); }

  void begin(FileAction action);
  void take(const DialogResult& result);
  void confirm_prompt();
  void cancel_prompt();
  /// See `OpenPath`.
  void open(const std::filesystem::path& path, const std::string& array = "");
  void choose_data(const std::string& array);
  /// Reads the user's folder again, and lists it before the built-in lessons.
  void fill_gallery();

  /// Makes the changes since the last call one step of undo.
  void record();
  /// Does the same, but the steps at the end that have this scene are dropped.
  void record_in_place_of(const Scene& replaced);
  /// Takes the results of other threads, and starts to keep the work if it has changed.
  void update();
  /// Returns when the work and every saved file are on the disk.
  void close();

  bool is_exporting() const { return !exports_.idle(); }
  void stop_export() { export_stop_.request_stop(); }
  bool working() const { return !disk_.idle() || unkept_ || is_exporting() || (asking_for_ && !workspace_.prompt); }
  /// Returns the `.cu` file that the source follows, if the scene still comes from that file.
  std::optional<std::filesystem::path> source_file() const;
  /// Each of these returns its news once. Restored work and lessons are no opened files.
  std::optional<OpenedFile> take_opened() { return std::exchange(opened_, std::nullopt); }
  std::optional<std::string> take_saved_source();
  std::optional<std::filesystem::path> take_attempt_file() { return std::exchange(attempt_file_, std::nullopt); }

 private:
  void keep();
  void restore(const std::optional<Work>& work);
  void ask_for_file(FileAction action, const std::filesystem::path& suggestion);
  void finish(FileAction action, const std::string& answer);
  void load(const Document& document, const std::filesystem::path& origin);
  void save(const std::filesystem::path& file);
  void save_handout(const std::filesystem::path& file);
  void move_to_file(const std::optional<std::filesystem::path>& from, const std::optional<std::filesystem::path>& to);
  /// With an empty path, the figure goes to the clipboard.
  void start_export(const std::filesystem::path& file);

  Workspace& workspace_;
  Frontend& frontend_;
  EngineSetup engine_;
  std::function<void()> wake_;
  std::optional<FileWatch> followed_;
  std::optional<OpenedFile> opened_;
  std::optional<std::filesystem::path> attempt_file_;
  std::optional<std::filesystem::path> folder_ = last_folder();
  History history_;
  bool unkept_ = false;
  bool keeping_failed_ = false;

  /// This action waits for the answer to a dialog or a prompt.
  std::optional<FileAction> asking_for_;
  std::string suggestion_;
  /// The data file that is being asked for will fill this array.
  std::string data_array_;
  /// The user has been told that this file exists.
  std::string may_replace_;

  /// Only the jobs of `disk_` use the keeper.
  WorkKeeper keeper_;
  JobQueue disk_{wake_};
  std::stop_source export_stop_;
  JobQueue exports_{wake_};
};

}  // namespace gridscope::ui
