#include "app/ui/panels/program_panel.hpp"

#include <imgui.h>

#include <utility>

#include "app/base/words.hpp"
#include "app/host/timeline_rows.hpp"
#include "app/ui/panels/program_bar.hpp"
#include "app/ui/state/program_status.hpp"
#include "app/ui/widgets/scrolled_rows.hpp"

namespace gridscope::ui {
namespace {

/// A list that follows its end stays scrolled to the last line, until the user scrolls away.
enum class Scrolling : std::uint8_t { from_start, follows_end };

void show_lines(Widgets& widgets, const std::vector<std::string_view>& lines, const Box& box, Scrolling scrolling) {
  constexpr std::size_t longest_line = 400;
  const bool follows = scrolling == Scrolling::follows_end;
  const ScrolledRows rows(widgets, follows ? "program output" : "program errors", box, std::ssize(lines),
                          list_row_height);
  if (follows && ImGui::GetScrollY() >= ImGui::GetScrollMaxY()) ImGui::SetScrollHereY(1);
  widgets.draw([&](Pen& pen) {
    for (Count i = rows.visible().begin; i < rows.visible().end; ++i) {
      const Span text{on_one_line(lines[i].substr(0, longest_line)), Font::mono, pen.theme.ink};
      const Box row = rows.box_of(i);
      pen.text(pen.shortened(text, small_text, row.width()), {row.left, row.centre().y}, small_text);
      if (i == rows.hovered() && pen.width(text, small_text) > row.width()) widgets.tooltip(text.text);
    }
  });
}

std::vector<std::string_view> without_last_break(std::string_view text) {
  if (text.ends_with('\n')) text.remove_suffix(1);
  return lines_of(text);
}

void timeline_bar(const Context& context, const Box& bar) {
  constexpr double least_status_width = 170;
  const auto& [widgets, workspace, input, send] = context;
  const ProgramRun* run = workspace.program.run();
  widgets.fill(bar, widgets.theme.panel);
  Box row = row_in(bar, stage_margin);
  if (widgets.button("close timeline", take_right(row, button_width, group_gap), "Close"))
    send(ToggleMode{Mode::timeline});
  const double right = row.right;
  row.right -= least_status_width;
  program_fields(context, row);
  row.right = right;
  if (run == nullptr || run->ending == Ending::not_built) return;
  widgets.draw([&](Pen& pen) {
    const Span engine = widgets.muted("Kernels ran on " + (run->engine.gpu ? run->engine.note : "the CPU"));
    const double size = std::max(pen.size_to_fit({engine}, small_text, row.width()), tiny_text);
    pen.text(pen.shortened(engine, size, row.width() + 0.1), {row.right, row.centre().y}, size, Align::right);
  });
}

}  // namespace

void ProgramPanel::show(const Context& context, const Box& bar, const Box& stage) {
  constexpr double headline_text = 24;
  constexpr double lowest_detail = 21;
  constexpr double output_title_height = 44;
  const auto& [widgets, workspace, input, send] = context;
  const ProgramState& program = workspace.program;
  timeline_bar(context, bar);
  if (!program.session) return;
  const ProgramSession::State& state = *program.session;
  Box box{stage.left + stage_margin, stage.top + group_gap, stage.right - stage_margin, stage.bottom - section_gap};
  const ProgramRun* run = state.run.get();
  std::vector<std::string_view> trouble = without_last_break(run != nullptr ? run->trouble : std::string_view());
  std::string detail = trouble.empty() ? "" : std::string(trouble.front());
  if (run != nullptr && !run->launches.empty())
    detail += (detail.empty() ? "" : " ") +
              (program.launch_failure.empty() ? "Click a launch to see its picture." : program.launch_failure);
  widgets.draw([&](Pen& pen) {
    box.top += pen.paragraph({widgets.bold(headline_of(program))}, box, headline_text, 1) + 2;
    box.top += std::max(pen.paragraph({widgets.muted(detail)}, box, message_text, 4), lowest_detail) + button_gap;
  });
  if (run != nullptr && run->ending == Ending::not_built) {
    if (trouble.size() > 1) show_lines(widgets, {trouble.begin() + 1, trouble.end()}, box, Scrolling::from_start);
    return;
  }
  if (!state.output.empty()) {
    const std::vector<std::string_view> lines = without_last_break(state.output);
    Box output = box.cut_bottom(std::min(real(std::ssize(lines)), std::floor(box.height() * 0.25 / list_row_height)) *
                                    list_row_height +
                                output_title_height + 2);
    widgets.fill({stage.left, output.top + tiny_gap, stage.right, output.top + tiny_gap + 1}, widgets.theme.rule);
    widgets.heading(output.cut_top(output_title_height).cut_bottom(tall_control_height), "Output");
    show_lines(widgets, lines, output, Scrolling::follows_end);
  }
  if (state.built) show_timeline(context, state, box);
}

void ProgramPanel::show_timeline(const Context& context, const ProgramSession::State& state, Box box) {
  const auto& [widgets, workspace, input, send] = context;
  const ProgramState& program = workspace.program;
  const Box across{box.left, 0, box.right - group_gap, box.height() - low_control_height - 2};
  const std::vector<Step>& steps = *state.steps;
  if (const std::pair now{state.steps, across}; std::exchange(laid_out_for_, now) != now) {
    widgets.measured([&](Pen& pen) {
      return timeline_.emplace(pen, timeline_rows(steps, state.run.get(), program.main_file), across).height();
    });
  }
  if (!timeline_) return;
  const CallTimeline& timeline = *timeline_;
  widgets.draw([&](Pen& pen) { timeline.draw_heading(pen, box.cut_top(low_control_height)); });
  const double top = widgets.begin_child("timeline", box).y;
  ImGui::Dummy(widgets.painter.pixels(Point{1, timeline.height()}));
  for (std::size_t i = 0; i < timeline.rows().size(); ++i) {
    const TimelineRow& row = timeline.rows()[i];
    if (top + row.bottom < box.top || top + row.top > box.bottom) continue;
    const Step step = i < steps.size() ? steps[i] : Step();
    const bool opens = step.launch && state.run;
    const Box whole{across.left, top + row.top, across.right, top + row.bottom};
    const bool clicked = widgets.area(opens ? fmt::format("launch {}", i) : fmt::format("step {}", i), whole);
    const bool hovered = ImGui::IsItemHovered();
    if (opens) widgets.tooltip("Show " + row.subject + " with the program's own sizes and data.");
    if (hovered) widgets.fill(whole, widgets.theme.accent.faded(0.05), tiny_gap);
    if (clicked && step.site.file == program.main_file) send(ShowLine{step.site.line});
    if (clicked && opens) send(ChooseLaunch{step.launch.value_or(0)});
    const bool lit =
        opens && (hovered || (program.coming_launch ? program.coming_launch : program.launch) == step.launch);
    widgets.draw([&](Pen& pen) { timeline.draw_row(pen, row, top, lit ? LaunchCard::lit : LaunchCard::plain); });
  }
  widgets.draw([&](Pen& pen) { timeline.draw_missing_waits(pen, top); });
  ImGui::EndChild();
}

}  // namespace gridscope::ui
