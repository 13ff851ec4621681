#include "app/ui/state/navigation.hpp"

#include <utility>

#include "app/analysis/divergence.hpp"
#include "app/figure/views.hpp"
#include "app/figure/views/memory/memory.hpp"
#include "app/figure/walk.hpp"

namespace gridscope::ui {
namespace {

constexpr double seconds_per_line = 0.7;
constexpr double seconds_per_stage = 1.5;
constexpr double longest_play_seconds = 45;

void advance_view(Workspace& workspace, int direction) {
  workspace.next_step_at.reset();
  const FigureData* figure_data = data_for_view(workspace);
  if (figure_data == nullptr) return;
  workspace.view = workspace.shown_view();
  workspace.walk_start.reset();
  view_type(workspace.view.kind).advance(*figure_data, workspace.view, direction);
}

void stride_view(Workspace& workspace, Frontend& frontend, int direction) {
  View& view = workspace.view;
  const FigureData* figure_data = data_for_view(workspace);
  workspace.next_step_at.reset();
  if (figure_data == nullptr) return;
  if (const StepHistory* history = step_history_in(workspace)) {
    const std::size_t from = view.step == 0 && direction > 0 ? 0 : history->position_of(view.step);
    view.step = static_cast<Count>(history->barrier_from(from, direction)) + 1;
  } else if (view.kind == ViewKind::memory) {
    const ShownRequest shown = shown_request(*figure_data, workspace.shown_view());
    if (shown.kept > 0) view.request = (shown.turn + direction + shown.kept) % shown.kept + 1;
  } else if (view.kind == ViewKind::warps) {
    const Launch& launch = figure_data->launch();
    const Count from = launch.warp_of(subject_of(*figure_data, view));
    if (const std::optional<Count> warp = direction > 0 ? next_divergent_warp(figure_data->trace, from + 1)
                                                        : previous_divergent_warp(figure_data->trace, from))
      go_to(workspace, frontend, {Item::Kind::thread, launch.threads_of_warp(*warp).begin});
  }
}

/// Within a lecture, the step keeps the place that its walk starts from.
void walk_to(Workspace& workspace, Count place) {
  if (!workspace.lecture.empty() && !workspace.walk_start)
    workspace.walk_start = {workspace.view.stage, workspace.view.step};
  go_in_walk(workspace.view, place);
}

void move_in_lecture(Workspace& workspace, int direction) {
  workspace.store_step();
  const Slide* stored = workspace.step_at(workspace.step);
  const PipelineState& results = workspace.results;
  const bool is_current = results.scene == workspace.scene && data_for_view(workspace) != nullptr;
  if (stored == nullptr) return;
  // The length of this walk is not known yet, and a click must not skip it.
  const bool is_coming = !is_current && !results.settled && view_type(stored->view.kind).place != nullptr;
  if (is_coming && stored->view.step > 0 && !stored->view.still && direction > 0) return;
  const Range walk =
      walk_of_step(is_current ? results.figure_data.get() : nullptr, *stored, workspace.step_at(workspace.step + 1));
  const Count place = place_in_walk(workspace.view) + direction;
  place >= walk.begin&& place < walk.end ? walk_to(workspace, place) : workspace.go_to_step(workspace.step + direction);
}

void move_presentation(Workspace& workspace, int direction) {
  View& view = workspace.view;
  workspace.next_step_at.reset();
  if (view.question != Question::none && (direction > 0 || workspace.lecture.empty())) {
    workspace.store_step();
    view.question = Question::none;
  } else if (!workspace.lecture.empty()) {
    move_in_lecture(workspace, direction);
  } else if (view_type(view.kind).has_stages) {
    go_in_walk(view, std::clamp<Count>(place_in_walk(view) + direction, 0, whole_walk(nullptr, view).end - 1));
  } else {
    advance_view(workspace, direction);
  }
}

double seconds_per_place(const View& view, const Range& walk) {
  return std::min(view.kind == ViewKind::steps ? seconds_per_line : seconds_per_stage,
                  longest_play_seconds / real(walk.end - walk.begin));
}

void move_experiment(Workspace& workspace, int direction) {
  const Count count = std::ssize(workspace.guide.experiments);
  const Count current = workspace.current_experiment();
  if (count > 0)
    workspace.show(workspace.guide.experiments[current == count ? 0 : (current + direction + count) % count].slide);
}

void move_selection(Workspace& workspace, Frontend& frontend, const Move& command) {
  const auto& figure_data = workspace.results.figure_data;
  if (!figure_data) return;
  const Launch& launch = figure_data->launch();
  const Count distance = command.through == Move::Through::blocks ? launch.block_size() : 1;
  const Count thread = subject_of(*figure_data, workspace.shown_view()) + command.direction * distance;
  go_to(workspace, frontend, {Item::Kind::thread, std::clamp<Count>(thread, 0, launch.threads() - 1)});
}

}  // namespace

const FigureData* data_for_view(const Workspace& workspace) {
  const FigureData* figure_data = workspace.results.figure_data.get();
  return figure_data != nullptr && view_type(workspace.view.kind).explains == Explains::subject &&
                 is_drawable(*figure_data, workspace.view)
             ? figure_data
             : nullptr;
}

const StepHistory* step_history_in(const Workspace& workspace) {
  const FigureData* figure_data = data_for_view(workspace);
  return figure_data != nullptr && workspace.view.kind == ViewKind::steps ? figure_data->analyses.history.get()
                                                                          : nullptr;
}

void move_through(Workspace& workspace, Frontend& frontend, const Move& command) {
  using enum Move::Through;
  const int view_count = views_of(workspace.scene);
  const int direction = command.direction;
  switch (command.through) {
    case presentation: return move_presentation(workspace, direction);
    case experiments: return move_experiment(workspace, direction);
    case views:
      return switch_view(workspace, static_cast<ViewKind>(
                                        (static_cast<int>(workspace.view.kind) + view_count + direction) % view_count));
    case view_items: return advance_view(workspace, direction);
    case view_strides: return stride_view(workspace, frontend, direction);
    case threads:
    case blocks: return move_selection(workspace, frontend, command);
    case zoom_levels: return frontend.zoom(direction);
    case text_sizes: workspace.text_size_steps = std::clamp(workspace.text_size_steps + direction, -4, 3);
  }
}

void switch_view(Workspace& workspace, ViewKind kind) {
  if (workspace.view.kind != kind) {
    workspace.walk_start.reset();
    // A lesson's own headline is about the view that it opens in.
    if (workspace.lecture.empty()) workspace.view.headline.clear();
    // A line's number means nothing as a phase's, and a number of one view is not in another.
    if (view_type(kind).place != nullptr) workspace.view.step = 0;
    if (workspace.view.question == Question::number) workspace.view.question = Question::none;
  }
  workspace.view.kind = kind;
  workspace.next_step_at.reset();
}

void go_to(Workspace& workspace, Frontend& frontend, const Item& item) {
  workspace.view.selected = item;
  frontend.reveal(item);
}

void go_to_finding(Workspace& workspace, Frontend& frontend, const Finding& finding) {
  const FigureData& figure_data = *workspace.results.figure_data;
  frontend.reveal_line(finding.line);
  const std::optional<std::size_t> array = figure_data.launch().array_named(finding.array);
  // A race is best seen from its element, which lights up every thread in the race.
  if (array && finding.element && (!finding.thread || finding.kind == FindingKind::race))
    return go_to(workspace, frontend, figure_data.item_of(finding.thread.value_or(0), {*array, *finding.element}));
  if (finding.thread) go_to(workspace, frontend, {Item::Kind::thread, *finding.thread});
}

void go_to_first_finding(Workspace& workspace, Frontend& frontend) {
  if (!workspace.results.figure_data) return;
  for (const Finding& finding : workspace.results.figure_data->report.findings) {
    if (finding.severity != Severity::note && (finding.thread || finding.element))
      return go_to_finding(workspace, frontend, finding);
  }
  workspace.notice = {"No thread goes wrong in this launch."};
}

void go_to_first_filtered(Workspace& workspace, Frontend& frontend) {
  if (!workspace.results.figure_data) return;
  for (const ThreadTest test : {is_filtered, is_out_of_bounds, is_illegal}) {
    const Group group = workspace.results.figure_data->report.counts.threads(test);
    if (group.count > 0) return go_to(workspace, frontend, {Item::Kind::thread, group.first});
  }
}

void toggle_play(Workspace& workspace, double seconds) {
  if (std::exchange(workspace.next_step_at, std::nullopt)) return;
  const Range walk = whole_walk(workspace.results.figure_data.get(), workspace.view);
  if (walk.end - walk.begin < 2) {
    workspace.notice = {"This picture has no steps to play. The mapping, Steps and Tiles may have."};
    return;
  }
  const Count place = place_in_walk(workspace.view);
  if (place < walk.begin || place + 1 >= walk.end) walk_to(workspace, walk.begin);
  workspace.next_step_at = seconds + seconds_per_place(workspace.view, walk);
}

void play(Workspace& workspace, double seconds) {
  if (workspace.sweep && !workspace.sweep->follows(workspace.scene)) workspace.sweep.reset();
  if (workspace.sweep) workspace.sweep->advance(workspace.scene, workspace.results, seconds);

  if (!workspace.next_step_at || seconds < *workspace.next_step_at) return;
  const Range walk = whole_walk(workspace.results.figure_data.get(), workspace.view);
  const Count place = place_in_walk(workspace.view) + 1;
  if (place < walk.end) walk_to(workspace, place);
  workspace.next_step_at =
      place + 1 < walk.end ? std::optional(seconds + seconds_per_place(workspace.view, walk)) : std::nullopt;
}

}  // namespace gridscope::ui
