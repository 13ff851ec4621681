#include "app/ui/actions/file_actions.hpp"

#include <imgui.h>

#include <cstdlib>
#include <utility>

#include "app/base/words.hpp"
#include "app/export/carried_scene.hpp"
#include "app/pipeline/exporter.hpp"
#include "app/platform/files.hpp"
#include "app/platform/text_file.hpp"
#include "app/scene/edit/guard.hpp"
#include "app/scene/edit/source_edits.hpp"
#include "app/scene/files/command_line.hpp"
#include "app/scene/files/lessons.hpp"
#include "app/scene/files/scene_file.hpp"

namespace gridscope::ui {
namespace fs = std::filesystem;
namespace {

/// As a shell would take it, with `~/` for the home folder.
fs::path typed_path(std::string_view text) {
  text = trimmed(text);
  const char* home = std::getenv("HOME");
  return text.starts_with("~/") && home != nullptr ? fs::path(home) / text.substr(2) : fs::path(text);
}

fs::path with_ending(fs::path file, const char* ending) { return file.has_extension() ? file : file += ending; }

}  // namespace

FileActions::FileActions(Workspace& workspace, EngineChoice engine, bool resume, std::function<void()> wake)
    : workspace_(workspace), engine_(engine), wake_(std::move(wake)) {
  const Document asked = workspace.document();
  const std::optional<Document> last = last_work();
  if (resume) history_.record(asked);
  if (last) history_.record(*last);
  if (last && resume && *last != asked) {
    workspace.load(*last);
    workspace.notice = {"This is where you left off. Ctrl+Z goes to the first screen."};
  }
  record();
  workspace.recent = recent_files();
  workspace.folder = last_folder();
}

bool FileActions::record() { return history_.record(workspace_.document(), workspace_.file); }

void FileActions::guarded(const std::function<void()>& action) {
  try {
    action();
  } catch (const Cancelled&) {
    workspace_.notice = {"The figure was stopped, and nothing was written."};
  } catch (const std::exception& error) {
    workspace_.notice = {error.what(), true};
  }
}

void FileActions::update(Widgets& widgets, const Box& stage, bool at_rest) {
  guarded([&] {
    const std::optional<Action> action = std::exchange(workspace_.action, std::nullopt);
    bool changed = (at_rest || action) && record();
    if (action) {
      const Document before = workspace_.document();
      begin(*action);
      changed = changed || workspace_.document() != before;
    }
    if (changed) keep();
  });
  if (const std::optional<fs::path> file = std::exchange(workspace_.to_open, std::nullopt)) open(*file);
  if (followed_ && followed_->take_change()) guarded([&] { take_followed(); });
  if (job_.valid() && ImGui::IsKeyPressed(ImGuiKey_Escape)) worker_.request_stop();
  if (job_.valid() && job_.wait_for(std::chrono::seconds(0)) == std::future_status::ready)
    guarded([&] { job_.get()(); });
  desktop_.serve();
  if (const std::optional<Desktop::Answer> answer = desktop_.take_answer()) {
    if (!answer->shown) typed_ = suggestion_;
    const std::optional<Action> action = answer->shown ? std::exchange(asked_for_, std::nullopt) : std::nullopt;
    // The system's dialog has asked before replacing a file.
    may_replace_ = answer->file.string();
    if (action && !answer->file.empty()) guarded([&] { finish(*action, answer->file.string()); });
  }
  prompt(widgets, stage);
  workspace_.can_undo = history_.can_undo();
  workspace_.can_redo = history_.can_redo();
}

void FileActions::follow(const fs::path& file) {
  followed_.reset();
  if (is_source_file(file)) followed_.emplace(fs::absolute(file), wake_);
}

std::optional<fs::path> FileActions::source_file() const {
  if (!followed_ || workspace_.scene.title != followed_->file().filename().string()) return std::nullopt;
  return followed_->file();
}

void FileActions::take_followed() {
  const std::optional<fs::path> file = source_file();
  if (!file) return;
  std::string source = read_text_file(*file);
  // What was typed here meanwhile is one undo away.
  record();
  if (source != workspace_.scene.source) set_source(workspace_.scene, std::move(source));
  workspace_.notice = {};
}

void FileActions::keep() {
  std::optional<fs::path> other;
  try {
    other = keeper_.keep(workspace_.document_as_run());
    keeping_failed_ = false;
  } catch (const Error&) {
    // A state folder that cannot be written is mentioned once.
    if (!std::exchange(keeping_failed_, true)) throw;
  }
  // Two windows that are used in turn would say so at every turn.
  if (other && std::ranges::count(std::exchange(workspace_.recent, recent_files()), *other) == 0) {
    workspace_.notice = {
        fmt::format("Another window's work is kept as {}, in the File menu.", other->filename().string())};
  }
}

void FileActions::close() {
  if (record()) guarded([&] { keep(); });
}

void FileActions::begin(Action action) {
  const fs::path own = workspace_.file.value_or(fs::current_path() /
                                                (workspace_.scene.lesson.empty() ? "scene" : workspace_.scene.lesson));
  switch (action) {
    case Action::open_folder:
    case Action::open: return ask_for_file(action, own.parent_path() / "");
    case Action::save:
      if (workspace_.file) return save(*workspace_.file);
      [[fallthrough]];
    case Action::save_as: return ask_for_file(Action::save_as, fs::path(own).replace_extension(".toml"));
    case Action::export_figure: return ask_for_file(action, fs::path(own).replace_extension(workspace_.export_ending));
    case Action::copy_picture: return start_export({});
    case Action::copy_command: {
      std::vector<std::string> words = arguments_for(workspace_.document_as_run());
      words.insert(words.begin(), {"gridscope", "export"});
      words.insert(words.end(), {"-o", workspace_.scene.lesson + workspace_.export_ending});
      ImGui::SetClipboardText(shell_line(words).c_str());
      workspace_.notice = {"Copied: " + shell_line(words)};
      return;
    }
    case Action::edit_note:
      if (asked_for_) return;
      asked_for_ = action;
      typed_ = workspace_.note;
      return;
    case Action::undo:
    case Action::redo:
      workspace_.notice = {};
      if (const std::optional<Document> other = action == Action::undo ? history_.undo() : history_.redo()) {
        workspace_.load(*other);
        workspace_.file = history_.file();
      }
  }
}

void FileActions::ask_for_file(Action action, const fs::path& suggestion) {
  if (asked_for_) return;
  asked_for_ = action;
  suggestion_ = suggestion.string();
  desktop_.ask_for_file(action == Action::open          ? Desktop::Purpose::read
                        : action == Action::open_folder ? Desktop::Purpose::folder
                                                        : Desktop::Purpose::write,
                        suggestion);
}

void FileActions::finish(Action action, const std::string& answer) {
  if (action == Action::edit_note) {
    workspace_.note = answer;
    return;
  }
  if (action == Action::open || action == Action::open_folder) return open(typed_path(answer));
  const fs::path file =
      with_ending(typed_path(answer), action == Action::save_as ? ".toml" : workspace_.export_ending.c_str());
  if (std::error_code unknown;
      fs::exists(file, unknown) && std::exchange(may_replace_, file.string()) != file.string()) {
    asked_for_ = action;
    typed_ = file.string();
    throw Error("{} exists. Press Enter again to replace it.", file.string());
  }
  action == Action::save_as ? save(file) : start_export(file);
}

void FileActions::prompt(Widgets& widgets, const Box& stage) {
  if (!asked_for_ || !typed_) return;
  const Action action = *asked_for_;
  std::string text = *typed_;
  const char* title = action == Action::open          ? "Open a scene or a .cu file"
                      : action == Action::open_folder ? "Show a folder of scenes"
                      : action == Action::save_as     ? "Save the scene as"
                      : action == Action::edit_note   ? "The scene's note"
                                                      : "Export to";
  const std::optional<bool> confirmed =
      widgets.question(title, {stage.left + 40, stage.top + 130, stage.right - 40, stage.top + 260}, text);
  typed_ = text;
  if (!confirmed) return;
  asked_for_.reset();
  typed_.reset();
  if (*confirmed) guarded([&] { finish(action, text); });
}

void FileActions::remember(const fs::path& file) {
  // Only a scene file is saved over; a figure was a way to carry one.
  workspace_.file = ending_of(file) == ".toml" ? std::optional(fs::absolute(file)) : std::nullopt;
  if (!keeping_failed_) add_recent_file(file);
  workspace_.recent = recent_files();
}

void FileActions::open(const fs::path& file) {
  guarded([&] {
    if (fs::is_directory(file)) {
      workspace_.folder = file;
      workspace_.browsing = true;
      if (!keeping_failed_) keep_folder(file);
      return;
    }
    const Document opened = open_document(file);
    record();
    workspace_.load(opened);
    workspace_.notice = {"Opened " + file.string() +
                         (is_source_file(file) ? ". The picture follows it as it is saved." : "")};
    follow(file);
    remember(file);
  });
}

void FileActions::save(const fs::path& file) {
  if (ending_of(file) != ".toml" && !is_source_file(file))
    throw Error("A scene's name must end in .toml, or for the source alone in .cu, and '{}' does not.", file.string());
  write_file(file, is_source_file(file) ? source_to_run(workspace_.scene) : scene_text(workspace_.document_as_run()));
  const std::string remark = is_source_file(file) ? "" : left_unsaved(workspace_.scene);
  workspace_.notice = {"Saved " + file.string() + (remark.empty() ? "" : ". " + remark)};
  const std::optional<fs::path> old = workspace_.file;
  remember(file);
  if (old) history_.rename(*old, workspace_.file);
}

void FileActions::start_export(const fs::path& file) {
  if (job_.valid()) throw Error("Another figure is still being made. Esc stops it.");
  const Encoder encode = file.empty() ? png_of : encoder_for(file);
  Document document = workspace_.document_as_run();
  // Outside the export panel, "the picture" is what the window shows.
  document.figure.zoomed = document.figure.zoomed || !workspace_.exporting;
  workspace_.notice = {"Making the figure. Esc stops it."};
  std::packaged_task task([this, file, encode, document = std::move(document)](const std::stop_token& stop) {
    Exported figure = Exporter(engine_).render(document, encode, stop);
    if (!file.empty()) write_file(file, figure.bytes);
    return std::function<void()>([this, file, bytes = std::move(figure.bytes)] {
      if (file.empty()) desktop_.copy_png(bytes);
      workspace_.notice = {file.empty() ? "Copied the picture." : "Exported " + file.string()};
    });
  });
  job_ = task.get_future();
  worker_ = std::jthread(std::move(task));
}

}  // namespace gridscope::ui
