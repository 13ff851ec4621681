#include "app/ui/panels/program_panel.hpp"

#include <imgui.h>

#include <iomanip>
#include <sstream>
#include <utility>

#include "app/base/words.hpp"
#include "app/host/timeline_rows.hpp"

#include "app/ui/widgets/scrolled_rows.hpp"

namespace gridscope::ui {
namespace {

constexpr double program_margin = 28;
constexpr double output_row = 19;

std::vector<std::string> words_of(const std::string& text) {
  std::vector<std::string> words;
  std::istringstream stream(text);
  for (std::string word; stream >> std::quoted(word);) words.push_back(word);
  return words;
}

/// Scrolls, and with `follows` stays at its end for as long as the user leaves it there.
void show_lines(Widgets& widgets, const std::vector<std::string_view>& lines, const Box& box, bool follows) {
  const ScrolledRows rows(widgets, follows ? "program output" : "program errors", box, std::ssize(lines), output_row);
  if (follows && ImGui::GetScrollY() >= ImGui::GetScrollMaxY()) ImGui::SetScrollHereY(1);
  widgets.draw([&](Pen& pen) {
    for (Count i = rows.visible().begin; i < rows.visible().end; ++i) {
      const Span text{on_one_line(lines[i].substr(0, 400)), Font::mono, pen.theme.ink};
      const Box row = rows.box_of(i);
      pen.text(pen.shortened(text, 13.5, row.width()), {row.left, row.centre().y}, 13.5);
      if (i == rows.hovered() && pen.width(text, 13.5) > row.width()) widgets.tooltip(text.text);
    }
  });
}

std::vector<std::string_view> without_last_break(std::string_view text) {
  if (text.ends_with('\n')) text.remove_suffix(1);
  return lines_of(text);
}

}  // namespace

void program_buttons(Widgets& widgets, Workspace& workspace, Box& box) {
  ProgramControls& program = workspace.program;
  if (!program.offered) return;
  Box row = box.cut_top(control_height - 2);
  box.top += 5;
  if (program.running) {
    program.to_stop |= widgets.button("stop program", row.cut_left(118), "Stop program");
  } else {
    program.to_run |= widgets.button("run program", row.cut_left(118), "Run program", !program.has_run);
    widgets.tooltip("Build this file and run its main on this computer, with your own rights");
  }
  row.left += 6;
  if (program.has_run &&
      widgets.chip("timeline", row.cut_left(widgets.chip_width("Timeline")), "Timeline", program.shown))
    program.shown = !program.shown;
  row.left += 6;
  const std::string remark = !program.has_run ? "to see its own launches and data" : program.launch;
  widgets.label(row, {remark, Font::sans, widgets.theme.muted}, Align::left, 13.5);
}

void ProgramPanel::update(Workspace& workspace, const std::optional<std::filesystem::path>& file) {
  ProgramControls& program = workspace.program;
  const Scene& scene = workspace.scene;
  if (looked_at_ != scene.source) has_main_ = has_main(looked_at_ = scene.source);
  // Another scene has been opened.
  if (session_ && scene.title != title_) {
    session_.reset();
    program = {};
  }
  program.has_run = session_ != nullptr;
  program.offered = has_main_ || program.has_run;
  if (std::exchange(program.to_run, false) && program.offered) start(workspace, file);
  if (!session_) return;
  if (std::exchange(program.to_stop, false)) session_->stop();
  state_ = session_->state();
  program.running = !state_.run;
  if (workspace.dragging || workspace.exporting) program.shown = false;
  if (!scene.capture || scene.capture->data != scene.data) program.launch.clear();
  take_scene(workspace);
}

void ProgramPanel::start(Workspace& workspace, const std::optional<std::filesystem::path>& file) {
  const Scene& scene = workspace.scene;
  std::error_code unknown;
  const std::filesystem::path path = file.value_or(std::filesystem::current_path(unknown) / "program.cu");
  // The scene of a launch may hold a header, or the program with its headers written in.
  const bool is_as_left = session_ && (scene.source == source_ || !has_main_);
  ProgramRequest request{.arguments = words_of(arguments_), .folder = path.parent_path(), .max_steps = scene.max_steps};
  request.sources.files.push_back(is_as_left ? session_->sources().files.front() : SourceFile{path, scene.source});
  session_ = std::make_unique<ProgramSession>(std::move(request), engine_, wake_);
  title_ = scene.title;
  source_ = scene.source;
  chosen_.reset();
  workspace.program = {.offered = true, .has_run = true, .shown = true};
}

void ProgramPanel::take_scene(Workspace& workspace) {
  try {
    std::optional<Scene> scene = session_->take_scene();
    if (!scene || !chosen_) return;
    const LaunchGroup& group = state_.run->launches[*chosen_];
    scene->title = title_;
    source_ = scene->source;

    workspace.replace_scene(std::move(*scene));

    workspace.program.launch = fmt::format("the launch at {}", group.site.text());
    if (!group.has_contents)
      workspace.notice = {"This launch's data was too large to keep. Its sizes are the program's."};
  } catch (const std::runtime_error& error) {
    workspace.notice = {error.what(), true};
  }
}

std::string ProgramPanel::headline() const {
  if (!state_.run) return state_.built ? "The program is running…" : "Building the program…";
  return state_.run->ending == Ending::not_built ? "The program cannot be built." : state_.run->summary();
}

void ProgramPanel::show_bar(Widgets& widgets, Workspace& workspace, Box bar) {
  widgets.painter.paint(Rect{.box = bar, .fill = widgets.theme.panel});
  Box row = Box::around(bar.centre(), bar.width() - 2 * program_margin, control_height);
  if (widgets.button("close timeline", row.cut_right(70), "Close")) workspace.program.shown = false;
  row.right -= 16;
  widgets.label(row.cut_left(82), {"Arguments", Font::sans, widgets.theme.ink});
  const Box field = row.cut_left(std::min(row.width(), 280.0));
  if (widgets.text_field("program arguments", field, arguments_, false, "for main").entered)
    workspace.program.to_run = true;
  row.left += 16;
  if (!state_.run || state_.run->ending == Ending::not_built) return;
  const EngineUsed& engine = state_.run->engine;
  widgets.label(row, {"Kernels ran on " + (engine.gpu ? engine.note : "the CPU"), Font::sans, widgets.theme.muted},
                Align::right, 13.5);
}

void ProgramPanel::show(Widgets& widgets, Workspace& workspace, Box bar, Box stage) {
  show_bar(widgets, workspace, bar);
  Box box{stage.left + program_margin, stage.top + 16, stage.right - program_margin, stage.bottom - 12};
  const ProgramRun* run = state_.run.get();
  std::vector<std::string_view> trouble = without_last_break(run != nullptr ? run->trouble : std::string_view());
  std::string detail = trouble.empty() ? "" : std::string(trouble.front());
  if (run != nullptr && !run->launches.empty())
    detail += (detail.empty() ? "" : " ") + std::string("Choose a launch to look into it.");
  widgets.draw([&](Pen& pen) {
    box.top += pen.paragraph({{headline(), Font::sans_bold, pen.theme.ink}}, box, 24, 1) + 2;
    box.top += std::max(pen.paragraph({{detail, Font::sans, pen.theme.muted}}, box, 15, 4), 21.0) + 8;
  });
  if (run != nullptr && run->ending == Ending::not_built) {
    if (trouble.size() > 1) show_lines(widgets, {trouble.begin() + 1, trouble.end()}, box, false);
    return;
  }
  if (!state_.output.empty()) {
    const std::vector<std::string_view> lines = without_last_break(state_.output);
    Box output = box.cut_bottom(
        std::min(real(std::ssize(lines)), std::floor(box.height() * 0.25 / output_row)) * output_row + 46);
    widgets.painter.paint(
        Rect{.box = {stage.left, output.top + 4, stage.right, output.top + 5}, .fill = widgets.theme.rule});
    widgets.label(output.cut_top(44).cut_bottom(32), {"Output", Font::sans_bold, widgets.theme.ink}, Align::left, 15.5);
    show_lines(widgets, lines, output, true);
  }
  if (state_.built) show_timeline(widgets, workspace, box);
}

void ProgramPanel::show_timeline(Widgets& widgets, Workspace& workspace, Box box) {
  Painter& painter = widgets.painter;
  constexpr double heading_height = 28;
  const Box across{box.left, 0, box.right - 16, box.height() - heading_height - 2};
  const std::vector<Step>& steps = *state_.steps;
  if (const std::tuple now{state_.steps, across.left, across.right, across.bottom};
      std::exchange(laid_out_for_, now) != now) {
    widgets.measured([&](Pen& pen) {
      return timeline_.emplace(pen, timeline_rows(steps, state_.run.get(), main_file()), across).height();
    });
  }
  if (!timeline_) return;
  const CallTimeline& timeline = *timeline_;
  widgets.draw([&](Pen& pen) { timeline.draw_heading(pen, box.cut_top(heading_height)); });
  ImGui::SetCursorScreenPos(painter.pixels(box.origin()));
  ImGui::BeginChild("timeline", painter.pixels(box.size()));
  const double top = painter.units(ImGui::GetCursorScreenPos()).y;
  ImGui::Dummy(painter.pixels(Point{1, timeline.height()}));
  for (std::size_t i = 0; i < timeline.rows().size(); ++i) {
    const TimelineRow& row = timeline.rows()[i];
    if (top + row.bottom < box.top || top + row.top > box.bottom) continue;
    const Step step = i < steps.size() ? steps[i] : Step();
    const bool opens = step.launch && state_.run;
    const Box whole{across.left, top + row.top, across.right, top + row.bottom};
    const bool clicked = widgets.area(opens ? fmt::format("launch {}", i) : fmt::format("step {}", i), whole);
    const bool hovered = ImGui::IsItemHovered();
    if (opens) widgets.tooltip("Show " + row.subject + " with the program's own sizes and data");
    if (hovered) painter.paint(Rect{.box = whole, .fill = widgets.theme.accent.faded(0.05), .radius = 4});
    if (clicked && step.site.file == main_file()) workspace.line_to_reveal = step.site.line;
    if (clicked && opens) session_->choose(chosen_.emplace(step.launch.value_or(0)));
    widgets.draw([&](Pen& pen) { timeline.draw_row(pen, row, top, opens && (hovered || chosen_ == step.launch)); });
  }
  ImGui::EndChild();
}

}  // namespace gridscope::ui
