#include "app/ui/state/file_commands.hpp"

#include <cstdlib>
#include <utility>

#include "app/base/words.hpp"
#include "app/export/carried_scene.hpp"
#include "app/host/build/own_files.hpp"
#include "app/pipeline/exporter.hpp"
#include "app/platform/files.hpp"
#include "app/platform/text_file.hpp"
#include "app/scene/files/command_line.hpp"
#include "app/scene/files/scene_file.hpp"
#include "app/source/header_copies.hpp"

namespace gridscope::ui {
namespace fs = std::filesystem;
namespace {

/// As in a shell, `~/` means the home folder.
fs::path typed_path(std::string_view text) {
  text = trimmed(text);
  const char* home = std::getenv("HOME");
  return text.starts_with("~/") && home != nullptr ? fs::path(home) / text.substr(2) : fs::path(text);
}

/// Save writes only over a scene file. It never writes over a figure, or over the work that a window keeps.
std::optional<fs::path> file_to_save_to(const fs::path& origin) {
  if (ending_of(origin) != ".toml") return std::nullopt;
  const fs::path file = fs::absolute(origin);
  std::error_code unknown;
  return fs::equivalent(file.parent_path(), state_folder(), unknown) ? std::nullopt : std::optional(file);
}

/// A state folder that cannot be written must not make opening or saving fail. `keep` reports it.
void ignoring_failure(void (*write)(const fs::path&), const fs::path& path) {
  try {
    write(path);
  } catch (const Error&) {
    return;
  }
}

const char* prompt_title(FileAction action) {
  switch (action) {
    case FileAction::open: return "Open a scene or a .cu file";
    case FileAction::open_folder: return "Show a folder of scenes";
    case FileAction::save_as: return "Save the scene as";
    case FileAction::edit_note: return "The scene's note";
    default: return "Export to";
  }
}

}  // namespace

FileCommands::FileCommands(Workspace& workspace, Frontend& frontend, const Opening& opening, EngineSetup engine,
                           std::function<void()> wake)
    : workspace_(workspace), frontend_(frontend), engine_(std::move(engine)), wake_(std::move(wake)) {
  const std::optional<Document> last = last_work();
  if (opening.resume) history_.record(opening.document);
  if (last) history_.record(*last);
  if (last && opening.resume && *last != opening.document) {
    workspace.load(*last);
    workspace.notice = {"This is your work from last time. Ctrl+Z goes to the first screen."};
  } else {
    load(opening.document, opening.origin);
    opened_ = {opening.run_main};
  }
  record();
  unkept_ = false;
  workspace.recent = recent_files();
}

void FileCommands::record() {
  unkept_ = history_.record(workspace_.work()) || unkept_;
  workspace_.can_undo = history_.can_undo();
  workspace_.can_redo = history_.can_redo();
}

void FileCommands::record_in_place_of(const Scene& replaced) {
  std::optional<Work> before = history_.undo();
  while (before && before->scene == replaced) before = history_.undo();
  if (!before) history_ = {};
  record();
  unkept_ = true;
}

void FileCommands::update() {
  disk_.follow_up();
  // While the disk is busy, changes collect, so that only the newest state is written.
  if (unkept_ && disk_.idle()) keep();
  exports_.follow_up();
}

std::optional<std::string> FileCommands::take_saved_source() {
  const std::optional<fs::path> changed = followed_ && followed_->take_change() ? source_file() : std::nullopt;
  if (!changed) return std::nullopt;
  workspace_.notice = {};
  return with_own_headers({{{*changed, read_text_file(*changed)}}});
}

void FileCommands::close() {
  record();
  if (unkept_) keep();
  disk_.wait();
  disk_.follow_up();
}

void FileCommands::keep() {
  unkept_ = false;
  disk_.add([this, document = workspace_.work_as_run().to_save()]() -> JobQueue::FollowUp {
    try {
      const std::optional<fs::path> other = keeper_.keep(document);
      return [this, other, recent = recent_files()] {
        keeping_failed_ = false;
        // Two windows that are used in turn mention each other only once.
        if (other && std::ranges::count(std::exchange(workspace_.recent, recent), *other) == 0) {
          workspace_.notice = {
              fmt::format("Another window's work is in the File menu, as {}.", other->filename().string())};
        }
      };
    } catch (const std::runtime_error& error) {
      return [this, reason = std::string(error.what())] {
        if (!std::exchange(keeping_failed_, true)) workspace_.notice = {.text = reason, .failure = true};
      };
    }
  });
}

std::optional<fs::path> FileCommands::source_file() const {
  if (!followed_ || workspace_.scene.title != followed_->file().filename().string()) return std::nullopt;
  return followed_->file();
}

void FileCommands::begin(FileAction action) {
  record();
  const std::string& lesson = workspace_.scene.lesson;
  const auto own_file = [&] {
    return workspace_.file ? *workspace_.file : fs::current_path() / (lesson.empty() ? "scene" : lesson);
  };
  switch (action) {
    case FileAction::open_folder:
    case FileAction::open: return ask_for_file(action, own_file().parent_path() / "");
    case FileAction::save:
      if (workspace_.file) return save(own_file());
      [[fallthrough]];
    case FileAction::save_as: return ask_for_file(FileAction::save_as, own_file().replace_extension(".toml"));
    case FileAction::export_figure: return ask_for_file(action, own_file().replace_extension(workspace_.export_ending));
    case FileAction::copy_picture: return start_export({});
    case FileAction::copy_command: {
      std::vector<std::string> words = arguments_for(workspace_.work_as_run());
      words.insert(words.begin(), {"gridscope", "export"});
      words.insert(words.end(), {"-o", lesson + workspace_.export_ending});
      frontend_.copy_text(shell_line(words));
      workspace_.notice = {"Copied: " + shell_line(words)};
      return;
    }
    case FileAction::edit_note:
      if (asking_for_) return;
      asking_for_ = action;
      workspace_.prompt = {prompt_title(action), workspace_.note};
      return;
    case FileAction::undo: return restore(history_.undo());
    case FileAction::redo: return restore(history_.redo());
  }
}

void FileCommands::restore(const std::optional<Work>& work) {
  workspace_.notice = {};
  if (!work) return;
  workspace_.load(*work);
  unkept_ = true;
}

void FileCommands::ask_for_file(FileAction action, const fs::path& suggestion) {
  if (asking_for_) return;
  asking_for_ = action;
  suggestion_ = suggestion.string();
  frontend_.ask_for_file(action, suggestion);
}

void FileCommands::take(const DialogResult& result) {
  if (!asking_for_) return;
  const FileAction action = *asking_for_;
  // The system's dialog has already asked before it replaces a file.
  may_replace_ = result.file.string();
  if (!result.shown) {
    workspace_.prompt = {prompt_title(action), suggestion_};
    return;
  }
  asking_for_.reset();
  if (!result.file.empty()) finish(action, result.file.string());
}

void FileCommands::confirm_prompt() {
  const std::optional<FileAction> action = asking_for_;
  const std::optional<Prompt> prompt = workspace_.prompt;
  if (!action || !prompt) return;
  cancel_prompt();
  finish(*action, prompt->text);
}

void FileCommands::cancel_prompt() {
  asking_for_.reset();
  workspace_.prompt.reset();
  workspace_.notice = {};
}

void FileCommands::finish(FileAction action, const std::string& answer) {
  if (action == FileAction::edit_note) {
    workspace_.note = answer;
    return;
  }
  fs::path file = typed_path(answer);
  if (action == FileAction::open || action == FileAction::open_folder) return open(file);
  if (!file.has_extension()) file += action == FileAction::save_as ? ".toml" : workspace_.export_ending;
  if (std::error_code unknown;
      fs::exists(file, unknown) && std::exchange(may_replace_, file.string()) != file.string()) {
    asking_for_ = action;
    workspace_.prompt = {prompt_title(action), file.string()};
    throw Error("{} exists. Press Enter again to replace it.", file.string());
  }
  action == FileAction::save_as ? save(file) : start_export(file);
}

void FileCommands::fill_gallery() {
  std::vector<Lesson> lessons;
  try {
    if (folder_) lessons = lessons_in(*folder_);
  } catch (const Error& error) {
    workspace_.notice = {.text = error.what(), .failure = true};
    folder_.reset();
  }
  std::ranges::move(built_in_lessons(), std::back_inserter(lessons));
  workspace_.lessons = std::make_shared<std::vector<Lesson>>(std::move(lessons));
}

void FileCommands::open(const fs::path& path) {
  if (fs::is_directory(path)) {
    folder_ = path;
    fill_gallery();
    workspace_.mode_behind_gallery = workspace_.mode_without_gallery();
    workspace_.mode = Mode::gallery;
    return disk_.add([path] {
      ignoring_failure(keep_folder, path);
      return [] {};
    });
  }
  // Reading waits its turn, because an earlier job may still be saving this file.
  disk_.add([this, path] {
    Document opened = open_document(path);
    if (is_source_file(path)) opened.scene.source = with_own_headers({{{fs::absolute(path), opened.scene.source}}});
    ignoring_failure(add_recent_file, path);
    return [this, path, opened = std::move(opened), recent = recent_files()] {
      record();
      load(opened, path);
      opened_.emplace();
      workspace_.recent = recent;
      workspace_.notice = {"Opened " + path.string() +
                           (is_source_file(path) ? ". The picture changes each time you save that file." : "")};
    };
  });
}

void FileCommands::load(const Document& document, const fs::path& origin) {
  workspace_.load(document);
  workspace_.file = file_to_save_to(origin);
  followed_.reset();
  if (is_source_file(origin)) followed_.emplace(fs::absolute(origin), wake_);
}

void FileCommands::save(const fs::path& file) {
  if (ending_of(file) != ".toml" && !is_source_file(file))
    throw Error("'{}' must end in .toml to save the scene, or in .cu to save only the source.", file.string());
  const std::optional<fs::path> old = workspace_.file;
  const bool only_source = is_source_file(file);
  const std::string source(only_source ? without_header_copies(workspace_.shown_source()) : "");
  const std::string remark = only_source ? "" : left_unsaved(workspace_.scene);
  // The work takes its new file at once, because other work may be on show when the write ends.
  move_to_file(old, file_to_save_to(file));
  disk_.add([=, this, target = workspace_.file, saved = workspace_.work_as_run().to_save()]() -> JobQueue::FollowUp {
    try {
      write_file(file, only_source ? source : scene_text(saved));
    } catch (const std::runtime_error&) {
      return [=, this, failure = std::current_exception()] {
        if (target) move_to_file(target, old);
        std::rethrow_exception(failure);
      };
    }
    ignoring_failure(add_recent_file, file);
    return [=, this, recent = recent_files()] {
      workspace_.recent = recent;
      workspace_.notice = {"Saved " + file.string() + (remark.empty() ? "" : ". " + remark)};
    };
  });
}

void FileCommands::move_to_file(const std::optional<fs::path>& from, const std::optional<fs::path>& to) {
  if (workspace_.file == from) workspace_.file = to;
  if (from) history_.rename(*from, to);
}

void FileCommands::start_export(const fs::path& file) {
  if (is_exporting()) throw Error("Another figure is still being made. Esc stops it.");
  const Encoder encode = file.empty() ? png_of : encoder_for(file);
  Work work = workspace_.work_as_run();
  // Outside the export panel, "the picture" means what the window shows.
  work.figure.zoomed = work.figure.zoomed || workspace_.mode != Mode::export_panel;
  workspace_.notice = {"Making the figure. Esc stops it."};
  export_stop_ = {};
  exports_.add([this, file, encode, work = std::move(work), stop = export_stop_.get_token()] {
    Exported figure = Exporter(engine_).render(work, encode, stop);
    if (!file.empty()) write_file(file, figure.bytes);
    return [this, file, bytes = std::move(figure.bytes)] {
      if (file.empty()) frontend_.copy_png(bytes);
      workspace_.notice = {file.empty() ? "Copied the picture." : "Exported " + file.string()};
    };
  });
}

}  // namespace gridscope::ui
