#include "app/ui/screen.hpp"

#include <imgui_internal.h>

#include <utility>

#include "app/figure/parts/inspector.hpp"
#include "app/figure/views.hpp"
#include "app/platform/files.hpp"

#include "app/ui/actions/keys.hpp"
#include "app/ui/actions/presenting.hpp"
#include "app/ui/controls/view_controls.hpp"
#include "app/ui/panels/guide_panel.hpp"
#include "app/ui/panels/problem_card.hpp"
#include "app/ui/widgets/notice.hpp"
#include "app/ui/widgets/progress_bar.hpp"

namespace gridscope::ui {
namespace {

constexpr double inspector_height = 172;
constexpr double margin = 28;
constexpr double seconds_until_slow = 0.25;

/// Everything grows with the window, which is what a projector needs and also serves a dense display.
double unit_for(const ImVec2& window, const Workspace& workspace) {
  const Point least = workspace.presenting ? Point{900, 680} * std::pow(1.08, -workspace.type_steps) : Point{1200, 900};
  return std::max(0.6, std::floor(std::min(window.x / least.x, window.y / least.y) * 20) / 20);
}

Workspace workspace_for(const Opening& opening) {
  Workspace workspace;
  workspace.load(opening.document);
  if (ending_of(opening.origin) == ".toml") workspace.file = std::filesystem::absolute(opening.origin);
  return workspace;
}

}  // namespace

bool has_input() {
  const ImGuiContext& imgui = *ImGui::GetCurrentContext();
  return !imgui.InputEventsTrail.empty() || !imgui.InputEventsQueue.empty();
}

Screen::Screen(const Opening& opening, Pipeline& pipeline, std::function<void()> wake)
    : workspace_(workspace_for(opening)),
      files_(workspace_, opening.engine, opening.resume, wake),
      gallery_(wake),
      program_panel_(opening.engine, wake),
      engine_(opening.engine),
      wake_(std::move(wake)),
      asked_for_(opening.first_scene()),
      pipeline_(pipeline) {
  files_.follow(opening.origin);
  workspace_.to_open = opening.folder;
}

bool Screen::is_typing() const {
  constexpr double pause = 0.5;
  return workspace_.editing && ImGui::GetTime() - workspace_.typed_at < pause;
}

std::optional<Focus> Screen::focus() const {
  if (!workspace_.results.figure_data) return std::nullopt;
  return focus_in(*workspace_.results.figure_data, workspace_.shown_view(), workspace_.pointed_at());
}

void Screen::frame() {
  const ImVec2 window = ImGui::GetIO().DisplaySize;
  const double unit = unit_for(window, workspace_);
  const bool presenting = workspace_.presenting;
  widgets_.theme = theme_named(workspace_.figure.theme);
  apply_style(widgets_.theme, unit);
  painter_.begin_frame(widgets_.theme, unit);
  widgets_.boxes.clear();
  take_results();
  program_panel_.update(workspace_, files_.source_file());

  ImGui::SetNextWindowPos({0, 0});
  ImGui::SetNextWindowSize(window);
  ImGui::Begin("gridscope", nullptr,
               ImGuiWindowFlags_NoDecoration | ImGuiWindowFlags_NoMove | ImGuiWindowFlags_NoScrollWithMouse |
                   ImGuiWindowFlags_NoBringToFrontOnFocus);
  const Box whole{0, 0, painter_.units(window).x, painter_.units(window).y};
  const ImGuiIO& io = ImGui::GetIO();
  const bool key_pressed = !io.InputQueueCharacters.empty() || ImGui::IsKeyPressed(ImGuiKey_Escape) ||
                           ImGui::IsKeyPressed(ImGuiKey_PageDown);
  if (key_pressed || ImGui::IsMouseClicked(ImGuiMouseButton_Left)) workspace_.notice = {};
  if (!ImGui::IsPopupOpen("question")) handle_keys(workspace_);
  const bool browsing = workspace_.browsing;
  if (browsing || presenting || workspace_.exporting) workspace_.editing = false;
  browsing ? gallery_.show(widgets_, workspace_, whole) : gallery_.close();
  const Box stage = browsing ? whole : presenting ? show_presenting(whole) : show_desk(whole);
  const bool busy = workspace_.editing ? is_typing() : ImGui::IsAnyItemActive();
  files_.update(widgets_, stage, !busy && !animating() && !workspace_.sweep);
  const double kept_free = browsing || presenting || workspace_.exporting ? 0
                           : workspace_.view.kind == ViewKind::mapping    ? inspector_height
                                                                          : view_controls_height;
  const Box above_inspector{stage.left, stage.top, stage.right, stage.bottom - kept_free};
  if (!browsing && !workspace_.program.shown) progress_bar(widgets_, workspace_, above_inspector);
  show_notice(widgets_, workspace_, above_inspector);
  if (workspace_.listing_keys) show_keys(widgets_, whole);
  ImGui::End();
  painter_.end_frame();
  ask_pipeline();
}

Box Screen::show_desk(const Box& whole) {
  Box stage = whole;
  const Box side = stage.cut_left(sidebar_.width(workspace_, whole.width()));
  const Box bar = stage.cut_top(bar_height);
  workspace_.linked_line = 0;
  if (workspace_.program.shown) {
    program_panel_.show(widgets_, workspace_, bar, stage);
  } else {
    if (workspace_.view.ptx && !workspace_.exporting)
      ptx_panel_.show(widgets_, workspace_, stage.cut_left(ptx_panel_width));
    workspace_.exporting ? export_panel_.preview(widgets_, workspace_, stage) : show_picture(stage, inspector_height);
    if (const std::optional<Problem> problem = workspace_.problem())
      problem_card(widgets_, workspace_, *problem, stage);
    toolbar_.show(widgets_, workspace_, bar, ImGui::GetTime() - settled_at_ > seconds_until_slow);
  }
  workspace_.dragging = workspace_.slider_focused = false;
  sidebar_.show(widgets_, workspace_, side, explanation_);
  if (workspace_.exporting)
    export_panel_.controls(widgets_, workspace_, {side.left + 18, bar.bottom + 12, side.right - 18, side.bottom});
  for (const Box& rule :
       {Box{0, bar.bottom - 1, whole.right, bar.bottom}, Box{side.right, 0, side.right + 1, whole.bottom}}) {
    painter_.paint(Rect{.box = rule, .fill = widgets_.theme.rule});
  }
  return stage;
}

Box Screen::show_presenting(Box stage) {
  workspace_.exporting = false;
  const Box bar = stage.cut_bottom(42);
  Box figure_data = stage;
  const std::string& words = workspace_.note.empty() ? current_notice(workspace_) : workspace_.note;
  if (!words.empty() || !workspace_.lecture.empty()) {
    const Box line = figure_data.cut_bottom(36);
    widgets_.draw([&](Pen& pen) {
      const Spans note = {{words, Font::sans, pen.theme.ink}};
      const bool fits = pen.size_to_fit(note, 19, line.width() - 2 * margin) >= 15;
      pen.paragraph(note, {line.left + margin, line.top + (fits ? 3 : -2), line.right - margin, line.bottom},
                    fits ? 19 : 14, fits ? 1 : 2);
    });
  }
  if (workspace_.figure.source) {
    const Box side = figure_data.cut_left(std::min(400.0, figure_data.width() * 0.4));
    sidebar_.source.show_presenting(widgets_, workspace_,
                                    {side.left + 14, side.top + 16, side.right + 10, side.bottom - 8}, explanation_);
  }
  const bool few_formulas =
      workspace_.scene.data.rank == 1 && workspace_.scene.block.rank == 1 && workspace_.scene.grid.rank == 1;
  show_picture(figure_data, figure_data.height() < 520 && !workspace_.sweep ? 0 : few_formulas ? 116 : 140);
  if (const std::optional<Problem> problem = workspace_.problem()) problem_card(widgets_, workspace_, *problem, stage);
  toolbar_.show_presenting(widgets_, workspace_, stage);
  workspace_.dragging = workspace_.slider_focused = false;
  lectern_bar(widgets_, workspace_, bar);
  return stage;
}

void Screen::show_picture(Box stage, double inspector_room) {
  const bool has_controls = workspace_.view.kind != ViewKind::mapping && !workspace_.sweep;
  // A comparison needs all the height there is.
  const Box inspector = stage.cut_bottom(has_controls                             ? view_controls_height
                                         : workspace_.pinned && !workspace_.sweep ? 0
                                                                                  : inspector_room);
  canvas_.show(widgets_, workspace_, {stage.left + margin, stage.top + 16, stage.right - margin, stage.bottom - 10});
  if (const std::optional<Focus> shown = focus())
    explanation_ = explanation_in(*workspace_.results.figure_data, workspace_.shown_view(), *shown);
  const auto marked = std::ranges::find_if(explanation_.notes, [](const auto& note) { return note.second.decisive; });
  if (has_controls && marked != explanation_.notes.end() &&
      std::exchange(shown_line_, marked->first) != marked->first && !workspace_.editing)
    workspace_.line_to_keep = marked->first;
  if (inspector.empty()) return;
  painter_.paint(
      Rect{.box = {inspector.left, inspector.top, inspector.right, inspector.top + 1}, .fill = widgets_.theme.rule});
  if (has_controls)
    return view_controls(widgets_, workspace_,
                         Box::around(inspector.centre(), inspector.width() - 2 * margin, control_height));
  Box inside{inspector.left + margin, inspector.top + 12, inspector.right - margin, inspector.bottom - 12};
  if (!workspace_.sweep && !workspace_.presenting) outcome_panel_.show(widgets_, workspace_, inside);
  if (inside.empty()) return;
  widgets_.draw([&](Pen& pen) {
    workspace_.sweep ? draw_sweep_plot(pen, workspace_.sweep->plot(), inside)
                     : draw_inspector(pen, explanation_, inside);
  });
}

void Screen::take_results() {
  workspace_.results = pipeline_.poll();
  keep_picture_while_typing();
  const PipelineState& results = workspace_.results;
  if ((workspace_.scene.open_data || workspace_.scene.open_block) && results.plan && results.scene == workspace_.scene)
    workspace_.scene = results.plan->scene;
  if (results.plan && std::exchange(replaced_, results.plan->program->replaced) != results.plan->program->replaced &&
      !replaced_.empty())
    workspace_.notice = {replaced_};
  if (workspace_.results.settled || workspace_.sweep) settled_at_ = ImGui::GetTime();
  play(workspace_, ImGui::GetTime());
  if (workspace_.sweep && !workspace_.sweep->follows(workspace_.scene)) workspace_.sweep.reset();
  if (workspace_.sweep) workspace_.sweep->advance(workspace_.scene, workspace_.results, ImGui::GetTime());
}

void Screen::follow_pinned() {
  if (!workspace_.pinned) {
    workspace_.pinned_data.reset();
    pinned_settled_ = true;
    return;
  }
  if (!pinned_pipeline_) pinned_pipeline_.emplace(engine_, wake_);
  const auto& own = workspace_.results.figure_data;
  pinned_pipeline_->look(
      paired_views(own ? *own : FigureData(), own ? workspace_.pinned_data.get() : nullptr, workspace_.view).pinned);
  if (std::exchange(pinned_asked_for_, workspace_.pinned) != workspace_.pinned)
    pinned_pipeline_->show(*workspace_.pinned);
  const PipelineState results = pinned_pipeline_->poll();
  const bool current = results.scene == workspace_.pinned;
  if (current && results.problem) {
    workspace_.notice = {"The pinned launch cannot be shown. " + results.problem->sentence, true};
    workspace_.pinned.reset();
  }
  const auto figure_data = current && !results.problem ? results.figure_data : nullptr;
  pinned_settled_ = std::exchange(workspace_.pinned_data, figure_data) == figure_data && results.settled;
  if (figure_data) pinned_pipeline_->want_detail(*figure_data, canvas_.layout().pinned_blocks);
}

void Screen::keep_picture_while_typing() {
  std::shared_ptr<const FigureData>& figure_data = workspace_.results.figure_data;
  const bool wrong = workspace_.problem().has_value();
  if (!workspace_.drafts.empty() && !before_typing_) before_typing_ = figure_data;
  if (workspace_.drafts.empty() && !wrong) before_typing_.reset();
  if (wrong && before_typing_) figure_data = before_typing_;
}

void Screen::ask_pipeline() {
  follow_pinned();
  pipeline_.look(workspace_.shown_view());
  if (std::exchange(workspace_.to_stop, false)) pipeline_.stop();
  if (std::exchange(workspace_.to_run_again, false) || workspace_.scene != asked_for_) {
    asked_for_ = workspace_.scene;
    pipeline_.show(asked_for_);
  } else if (const std::optional<Focus> shown = focus()) {
    const FigureData& figure_data = *workspace_.results.figure_data;
    std::vector<Count> blocks =
        workspace_.exporting ? export_panel_.page().wanted_blocks : canvas_.layout().wanted_blocks;
    if (shown->thread) blocks.push_back(figure_data.launch().block_of(*shown->thread));
    if (shown->thread) pipeline_.want_all_detail(figure_data, blocks.back());
    pipeline_.want_detail(figure_data, std::move(blocks));
  }
  // What was just asked for may be done already, but it has not been drawn.
  const PipelineState now = pipeline_.poll();
  workspace_.results.settled = workspace_.results.settled && now.settled && now.revision == workspace_.results.revision;
}

}  // namespace gridscope::ui
