#include "app/ui/state/program_commands.hpp"

#include <iomanip>
#include <sstream>

namespace gridscope::ui {

void ProgramCommands::run(const std::optional<std::filesystem::path>& file) {
  const Scene& scene = workspace_.scene;
  ProgramState& program = workspace_.program;
  if (!program.can_run) return;
  std::error_code unknown;
  const std::filesystem::path path = file.value_or(std::filesystem::current_path(unknown) / "program.cu");
  ProgramRequest request{.folder = path.parent_path(), .max_steps = scene.max_steps};
  std::istringstream arguments(program.arguments);
  for (std::string word; arguments >> std::quoted(word);) request.arguments.push_back(word);
  // The scene of a launch may hold a header, or the program with its headers written in. Neither can be built.
  const bool is_unchanged = session_ && (scene.source == source_ || !workspace_.results.has_main);
  request.sources.files.push_back(is_unchanged ? session_->sources().files.front() : SourceFile{path, scene.source});
  session_ = std::make_unique<ProgramSession>(std::move(request), engine_, wake_);
  title_ = scene.title;
  source_ = scene.source;
  program = {.can_run = true,
             .arguments = program.arguments,
             .session = session_->state(),
             .main_file = session_->sources().files.front().path};
  workspace_.mode = Mode::timeline;
}

void ProgramCommands::stop() {
  if (session_) session_->stop();
}

void ProgramCommands::choose_launch(std::size_t number) {
  if (!session_ || workspace_.program.running()) return;
  workspace_.program.chosen_launch = number;
  chosen_for_serial_ = workspace_.scene_serial;
  session_->choose(number);
}

void ProgramCommands::update() {
  const Scene& scene = workspace_.scene;
  ProgramState& program = workspace_.program;
  // A new title means that another scene has been opened.
  if (session_ && scene.title != title_) {
    session_.reset();
    program = {.arguments = program.arguments};
  }
  program.can_run = workspace_.results.has_main || session_ != nullptr;
  if (!session_ && workspace_.mode == Mode::timeline) workspace_.mode = Mode::picture;
  if (!session_) return;
  const std::shared_ptr<const ProgramRun> run = program.session.emplace(session_->state()).run;
  if (!scene.capture || scene.capture->data != scene.data) program.launch_name.clear();

  std::optional<Scene> chosen = session_->take_scene();
  if (!chosen || !program.chosen_launch || chosen_for_serial_ != workspace_.scene_serial) return;
  const LaunchGroup& group = run->launches[*program.chosen_launch];
  chosen->title = title_;
  source_ = chosen->source;
  workspace_.replace_scene(std::move(*chosen));
  program.launch_name = fmt::format("the launch at {}", group.site.text());
  if (!group.has_contents)
    workspace_.notice = {"The data of this launch was too large to keep. The sizes are still the program's own."};
}

}  // namespace gridscope::ui
