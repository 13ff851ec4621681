#include "app/ui/state/file_commands.hpp"

#include <cstdlib>
#include <utility>

#include "app/base/words.hpp"
#include "app/data/data_file.hpp"
#include "app/export/carried_scene.hpp"
#include "app/host/build/own_files.hpp"
#include "app/pipeline/exporter.hpp"
#include "app/pipeline/handout.hpp"
#include "app/pipeline/live/live_page.hpp"
#include "app/platform/files.hpp"
#include "app/platform/text_file.hpp"
#include "app/scene/files/command_line.hpp"
#include "app/scene/files/scene_file.hpp"
#include "app/source/header_copies.hpp"
#include "app/ui/state/dropped_data.hpp"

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

/// A format that holds one picture gets a numbered file for each frame.
std::string export_suffix(const Workspace& workspace) {
  const std::string& ending = workspace.export_ending;
  return workspace.export_frames && !is_any_of(ending, {".pdf", ".gif", ".html"}) ? "-%02d" + ending : ending;
}

const char* prompt_title(FileAction action) {
  switch (action) {
    case FileAction::open: return "Open a scene or a .cu file";
    case FileAction::open_folder: return "Show a folder of scenes";
    case FileAction::save_as: return "Save the scene as";
    case FileAction::open_data: return "Fill the array from a PNG, JPEG, CSV or .npy file";
    case FileAction::choose_attempt_file: return "Work in this .cu file. A new one gets the present source";
    case FileAction::save_handout: return "Save the handout as";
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
    case FileAction::open_data:
    case FileAction::open: return ask_for_file(action, own_file().parent_path() / "");
    case FileAction::save:
      if (workspace_.file) return save(own_file());
      [[fallthrough]];
    case FileAction::save_as: return ask_for_file(FileAction::save_as, own_file().replace_extension(".toml"));
    case FileAction::export_figure:
      return ask_for_file(action, own_file().replace_extension().concat(export_suffix(workspace_)));
    case FileAction::choose_attempt_file: return ask_for_file(action, own_file().replace_filename("attempt.cu"));
    case FileAction::save_handout: return ask_for_file(action, own_file().replace_filename("handout.toml"));
    case FileAction::copy_picture: return start_export({});
    case FileAction::copy_command: {
      std::vector<std::string> words = arguments_for(workspace_.work_as_run());
      words.insert(words.begin(), {"gridscope", "export"});
      const Animation animation = workspace_.export_frames.value_or(Animation::none);
      if (animation != Animation::none)
        words.insert(words.end(), {"--animate", std::string(animation_names[static_cast<std::size_t>(animation)])});
      words.insert(words.end(), {"-o", lesson + export_suffix(workspace_)});
      frontend_.copy_text(shell_line(words));
      workspace_.notice = {"Copied: " + shell_line(words)};
      return;
    }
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
  fs::path file = typed_path(answer);
  if (action == FileAction::open || action == FileAction::open_folder) return open(file);
  if (action == FileAction::open_data) return open(file, data_array_);
  if (action == FileAction::choose_attempt_file) return void(attempt_file_ = fs::absolute(file));
  if (!file.has_extension()) file += action == FileAction::export_figure ? workspace_.export_ending : ".toml";
  const std::string first = numbered(file.string(), 1);
  if (std::error_code unknown; fs::exists(first, unknown) && std::exchange(may_replace_, first) != first) {
    asking_for_ = action;
    workspace_.prompt = {prompt_title(action), file.string()};
    throw Error("{} exists. Press Enter again to replace it.", first);
  }
  if (action == FileAction::save_handout) return save_handout(file);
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
  std::erase_if(lessons,
                [&](const Lesson& each) { return workspace_.lists_exercises && !each.document.scene.exercise; });
  std::ranges::move(workspace_.lists_exercises ? built_in_exercises() : built_in_lessons(),
                    std::back_inserter(lessons));
  for (const Lesson& each : lessons) {
    const std::string key = each.document.scene.exercise ? progress_key(*each.document.scene.exercise) : "";
    if (!key.empty() && kept_progress(key).passed) workspace_.passed_exercises.insert(key);
  }
  workspace_.lessons = std::make_shared<std::vector<Lesson>>(std::move(lessons));
}

void FileCommands::choose_data(const std::string& array) {
  if (!asking_for_) data_array_ = array;
  begin(FileAction::open_data);
}

void FileCommands::open(const fs::path& path, const std::string& array) {
  if (fs::is_directory(path)) {
    folder_ = path;
    workspace_.lists_exercises = false;
    fill_gallery();
    workspace_.mode_behind_gallery = workspace_.mode_without_gallery();
    workspace_.mode = Mode::gallery;
    return disk_.add([path] {
      ignoring_failure(keep_folder, path);
      return [] {};
    });
  }
  // Reading waits its turn, because an earlier job may still be saving this file.
  disk_.add([this, path, array]() -> JobQueue::FollowUp {
    if (is_only_data(path)) {
      return [this, path, array, data = read_data_file(path)] {
        record();
        fill_with_file(workspace_, array, path, data);
      };
    }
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

void FileCommands::save_handout(const fs::path& file) {
  if (ending_of(file) != ".toml") throw Error("'{}' must end in .toml.", file.string());
  if (std::error_code unknown; workspace_.file && fs::equivalent(*workspace_.file, file, unknown))
    throw Error("The handout would be written over {}, which has the solution. Choose another name.", file.string());
  if (!workspace_.scene.exercise) return;
  disk_.add([this, file, scene = workspace_.scene] {
    ProgramCache programs;
    write_file(file, scene_text(handout_of(scene, programs)));
    return [this, file] { workspace_.notice = {fmt::format("Saved {}, without the solution.", file.string())}; };
  });
}

void FileCommands::move_to_file(const std::optional<fs::path>& from, const std::optional<fs::path>& to) {
  if (workspace_.file == from) workspace_.file = to;
  if (from) history_.rename(*from, to);
}

void FileCommands::start_export(const fs::path& file) {
  if (is_exporting()) throw Error("Another figure is still being made. Esc stops it.");
  if (!file.empty() && !is_live_page(file)) encoder_for(file);
  Work work = workspace_.work_as_run();
  // Outside the export panel, "the picture" means what the window shows.
  work.figure.zoomed = work.figure.zoomed || workspace_.mode != Mode::export_panel;
  workspace_.notice = {"Making the figure. Esc stops it."};
  export_stop_ = {};
  if (is_live_page(file) && page_runtime_is_unbuilt())
    workspace_.notice = {
        "The first live page installs Emscripten and builds its engine, which takes some minutes. Esc stops it."};
  const Animation animation = is_live_page(file) ? Animation::none : workspace_.export_frames.value_or(Animation::none);
  exports_.add(
      [this, file, work = std::move(work), animation, stop = export_stop_.get_token()]() -> JobQueue::FollowUp {
        if (file.empty()) {
          return [this, bytes = Exporter(engine_).render(work, png_of, stop).bytes] {
            frontend_.copy_png(bytes);
            workspace_.notice = {"Copied the picture."};
          };
        }
        const std::vector<WrittenFigure> written = Exporter(engine_).write(work, animation, file, stop);
        const std::string others = written.size() > 1 ? fmt::format(" and {} more", written.size() - 1) : "";
        return [this, text = "Exported " + written.front().file.string() + others] { workspace_.notice = {text}; };
      });
}

}  // namespace gridscope::ui
