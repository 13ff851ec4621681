#include "app/ui/screen.hpp"

#include <imgui_internal.h>

#include <utility>

#include "app/figure/parts/inspector.hpp"
#include "app/figure/views.hpp"
#include "app/ui/controls/keys.hpp"
#include "app/ui/controls/launch_controls.hpp"
#include "app/ui/controls/lecture_bar.hpp"
#include "app/ui/controls/view_controls.hpp"
#include "app/ui/panels/messages.hpp"
#include "app/ui/panels/number_picker.hpp"
#include "app/ui/panels/program_bar.hpp"
#include "app/ui/panels/progress_card.hpp"
#include "app/ui/sidebar/guide_panel.hpp"

namespace gridscope::ui {
namespace {

constexpr double inspector_height = 172;

/// Returns the pixels in a layout unit. Everything grows with the window, which suits a projector and a dense display.
double unit_for(const ImVec2& window, const Workspace& workspace) {
  const Point least = workspace.mode_without_gallery() == Mode::presenting
                          ? Point{900, 680} * std::pow(1.08, -workspace.text_size_steps)
                          : Point{1200, 900};
  return std::max(0.6, std::floor(std::min(window.x / least.x, window.y / least.y) * 20) / 20);
}

/// The note takes one line of large text if it fits, and else two lines of small text.
void show_lecture_note(Widgets& widgets, const std::string& words, const Box& strip) {
  constexpr double large_text = 19;
  widgets.draw([&](Pen& pen) {
    const Spans note = {widgets.plain(words)};
    Box box = inset(strip, stage_margin, 0);
    const bool fits = pen.size_to_fit(note, large_text, box.width()) >= message_text;
    box.top += fits ? row_gap : -2;
    pen.paragraph(note, box, fits ? large_text : body_text, fits ? 1 : 2);
  });
}

}  // namespace

bool has_input() {
  const ImGuiContext& imgui = *ImGui::GetCurrentContext();
  return !imgui.InputEventsTrail.empty() || !imgui.InputEventsQueue.empty();
}

Screen::Screen(const Opening& opening, Pipeline& pipeline, const std::function<void()>& wake)
    : gallery_(pipeline.engine_setup().budget, wake), controller_(opening, pipeline, *this, wake) {}

bool Screen::is_typing() const {
  constexpr double pause_seconds = 0.5;
  return input_.editor_has_keys && ImGui::GetTime() - sidebar_.source.typed_at() < pause_seconds;
}

std::optional<Focus> Screen::focus() const {
  if (!workspace_.results.figure_data) return std::nullopt;
  return focus_in(*workspace_.results.figure_data, workspace_.shown_view(), input_.pointed_at(workspace_.view));
}

void Screen::frame() {
  controller_.begin_frame(ImGui::GetTime());
  desktop_.serve();
  if (std::optional<DialogResult> result = desktop_.take_result()) context_.send(std::move(*result));
  handle_keys(context_);
  carry_out_commands();

  const ImVec2 window = ImGui::GetIO().DisplaySize;
  const double unit = unit_for(window, workspace_);
  widgets_.theme = theme_named(workspace_.figure.theme);
  apply_style(widgets_.theme, unit);
  painter_.begin_frame(widgets_.theme, unit);
  widgets_.boxes.clear();
  ImGui::SetNextWindowPos({0, 0});
  ImGui::SetNextWindowSize(window);
  ImGui::Begin("gridscope", nullptr,
               ImGuiWindowFlags_NoDecoration | ImGuiWindowFlags_NoMove | ImGuiWindowFlags_NoScrollWithMouse |
                   ImGuiWindowFlags_NoBringToFrontOnFocus);
  show_panels({0, 0, painter_.units(window).x, painter_.units(window).y});
  ImGui::End();
  painter_.end_frame();

  // A click on anything else ends the search for a number.
  if (workspace_.picking_number && ImGui::IsMouseReleased(ImGuiMouseButton_Left))
    context_.send(Edit{[](Workspace& next) { next.picking_number = false; }});
  open_dropped_file();
  out_of_date_ = !commands_.empty();
  carry_out_commands();
  const bool under_way = (input_.editor_has_keys ? is_typing() : ImGui::IsAnyItemActive()) || animating();
  const std::optional<Focus> shown = focus();
  controller_.end_frame(
      {workspace_.mode == Mode::export_panel ? export_panel_.page().wanted_blocks : canvas_.layout().wanted_blocks,
       canvas_.layout().pinned_blocks, shown ? shown->thread : std::nullopt},
      under_way ? Gesture::under_way : Gesture::finished);
}

std::string Screen::clipboard_text() {
  const char* text = ImGui::GetClipboardText();
  return text != nullptr ? text : "";
}

void Screen::open_dropped_file() {
  const std::optional<std::filesystem::path> file = std::exchange(dropped_, std::nullopt);
  if (!file) return;
  const std::shared_ptr<const FigureData>& figure_data = workspace_.results.figure_data;
  const std::optional<Location> under =
      figure_data && input_.hovered ? figure_data->location_of(*input_.hovered) : std::nullopt;
  // An array that is only written has no use for data.
  const bool is_read = under && figure_data->report.counts.arrays[under->array].read > 0;
  context_.send(OpenPath{*file, is_read ? figure_data->launch().arrays[under->array].name : ""});
}

void Screen::carry_out_commands() {
  for (const Command& command : std::exchange(commands_, {})) controller_.carry_out(command);
  if (std::exchange(scene_serial_, workspace_.scene_serial) == workspace_.scene_serial) return;
  // A moving camera, a held slider or a half-typed field belongs to the old scene, and must not change the new one.
  canvas_.stop_moving();
  if (input_.editor_has_keys) return;
  ImGui::ClearActiveID();
  ImGui::GetCurrentContext()->InputTextDeactivatedState.ID = 0;
}

void Screen::show_panels(const Box& whole) {
  const Mode mode = workspace_.mode;
  if (mode != Mode::picture && mode != Mode::timeline) input_.editor_has_keys = false;
  in_gallery() ? gallery_.show(context_, whole) : gallery_.close();
  Box stage = in_gallery() ? whole : presenting() ? show_presenting(whole) : show_with_sidebar(whole);
  prompt_card(context_, stage);
  if (mode == Mode::picture || mode == Mode::timeline)
    stage.cut_bottom(view_type(workspace_.view.kind).explains == Explains::accesses ? inspector_height
                                                                                    : view_controls_height);
  if (mode != Mode::gallery && mode != Mode::timeline) progress_card(context_, stage);
  // ImGui draws the timeline's scrolling parts over the window itself, so a notice there needs a part of its own.
  if (mode == Mode::timeline) widgets_.begin_child("notice", stage, ImGuiWindowFlags_NoInputs);
  notice_card(widgets_, workspace_.notice, stage);
  if (mode == Mode::timeline) ImGui::EndChild();
  if (workspace_.listing_keys) show_keys(widgets_, whole);
}

Box Screen::show_with_sidebar(const Box& whole) {
  const Mode mode = workspace_.mode;
  Box stage = whole;
  Box side = stage.cut_left(sidebar_.width(context_, whole.width()));
  const Box bar = stage.cut_top(bar_height);
  input_.linked_line = 0;
  if (mode == Mode::timeline) {
    program_panel_.show(context_, bar, stage);
  } else {
    if (mode == Mode::picture) program_bar(context_, stage);
    if (mode == Mode::picture && (workspace_.teaching || !workspace_.lecture.empty()))
      lecture_bar(context_, stage.cut_bottom(lecture_bar_height));
    if (mode == Mode::picture && !workspace_.lecture.empty()) steps_bar(context_, stage.cut_bottom(lecture_bar_height));
    if (workspace_.view.ptx && mode == Mode::picture) ptx_panel_.show(context_, stage.cut_left(ptx_panel_width));
    mode == Mode::picture ? show_picture(stage, inspector_height) : export_panel_.preview(context_, stage);
    problem_card(context_, stage);
    if (workspace_.program.picture_is_stale) widgets_.fill(stage, widgets_.theme.paper.faded(0.7));
    toolbar_.show(context_, bar);
  }
  input_.dragging_slider = input_.slider_has_keys = false;
  sidebar_.show(context_, side, explanation_);
  if (mode == Mode::timeline && input_.dragging_slider) context_.send(ToggleMode{Mode::timeline});
  widgets_.fill({0, bar.bottom - 1, whole.right, bar.bottom}, widgets_.theme.rule);
  widgets_.fill({side.right, 0, side.right + 1, whole.bottom}, widgets_.theme.rule);
  side.top = bar.bottom + section_gap;
  if (mode == Mode::export_panel) export_panel_.controls(context_, inset(side, sidebar_margin, 0));
  return stage;
}

Box Screen::show_presenting(Box stage) {
  constexpr double sliders_height = 34;
  constexpr double note_height = 36;
  constexpr double widest_source = 400;
  constexpr double room_for_inspector = 490;
  const Box buttons = stage.cut_bottom(lecture_bar_height);
  const Box sliders = stage.cut_bottom(workspace_.view.panels.sliders.value_or(true) ? sliders_height : 0);
  Box picture = stage;
  const std::string& words = workspace_.note.empty() ? guide_text(workspace_) : workspace_.note;
  if (!words.empty() || !workspace_.lecture.empty())
    show_lecture_note(widgets_, words, picture.cut_bottom(note_height));
  if (workspace_.shows_source_beside()) {
    const Box side = picture.cut_left(std::min(widest_source, picture.width() * 0.4));
    sidebar_.source.show_presenting(
        context_, {side.left + card_padding, side.top + group_gap, side.right + control_gap, side.bottom - button_gap},
        explanation_);
  }
  const Scene& scene = workspace_.scene;
  const double formulas_height = scene.data.rank == 1 && scene.block.rank == 1 && scene.grid.rank == 1 ? 116 : 140;
  show_picture(picture, picture.height() < room_for_inspector && !workspace_.sweep ? 0 : formulas_height);
  problem_card(context_, stage);
  toolbar_.show_presenting(context_, stage);
  input_.dragging_slider = input_.slider_has_keys = false;
  if (!sliders.empty()) presenting_bar(context_, sliders);
  lecture_bar(context_, buttons);
  return stage;
}

void Screen::show_picture(Box stage, double inspector_room) {
  // A remedy takes the whole stage, and the old picture under it would take the clicks for its button.
  if (const std::optional<Problem> problem = workspace_.problem(); problem && problem->remedy) return;
  const ViewType& type = view_type(workspace_.view.kind);
  const bool has_controls = type.explains == Explains::subject && !workspace_.sweep;
  // A comparison needs all the height there is. While presenting, Next and Play stand in for a view's steppers.
  const bool is_left_out =
      has_controls ? presenting() && type.place != nullptr
                   : !workspace_.sweep &&
                         (workspace_.pinned || (presenting() && !workspace_.view.panels.formula.value_or(true)));
  const Box inspector = stage.cut_bottom(is_left_out ? 0 : has_controls ? view_controls_height : inspector_room);
  canvas_.show(context_, {stage.left + stage_margin, stage.top + group_gap, stage.right - stage_margin,
                          stage.bottom - control_gap});
  if (const std::optional<Focus> shown = focus())
    explanation_ = explanation_in(*workspace_.results.figure_data, workspace_.shown_view(), *shown);
  const auto marked = std::ranges::find_if(explanation_.notes, [](const auto& note) { return note.second.decisive; });
  if (has_controls && marked != explanation_.notes.end() &&
      std::exchange(shown_line_, marked->first) != marked->first && !input_.editor_has_keys)
    sidebar_.source.editor.keep_in_view(marked->first);
  if (workspace_.picking_number) pick_number(context_, numbers_in(canvas_.layout().figure, fonts_));
  if (inspector.empty()) return;
  widgets_.fill(Box(inspector).cut_top(1), widgets_.theme.rule);
  if (has_controls) return view_controls(context_, row_in(inspector, stage_margin));
  Box inside = inset(inspector, stage_margin, section_gap);
  if (!workspace_.sweep && !presenting() && workspace_.view.question != Question::number)
    outcome_panel_.show(context_, inside);
  if (inside.empty()) return;
  Figure figure;
  Pen pen(figure, fonts_, widgets_.theme);
  workspace_.sweep ? draw_sweep_plot(pen, workspace_.sweep->plot(), inside) : draw_inspector(pen, explanation_, inside);
  painter_.paint(figure);
  if (!workspace_.picking_number || workspace_.sweep) return;
  std::vector<ShownNumber> numbers = numbers_in(figure, fonts_);
  for (ShownNumber& each : numbers) each.number.label = 0;
  pick_number(context_, numbers);
}

}  // namespace gridscope::ui
