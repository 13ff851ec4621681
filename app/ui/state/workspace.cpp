#include "app/ui/state/workspace.hpp"

#include <algorithm>

#include "app/figure/pages/comparison.hpp"
#include "app/scene/edit/source_edits.hpp"

namespace gridscope::ui {
namespace {

/// A sweep is no change to a step, so the step keeps the launch that the sweep started from.
Work with_step_stored(Work work, const std::optional<Sweep>& sweep) {
  work.store_step();
  if (Slide* stored = work.step_at(work.step); stored != nullptr && sweep) stored->scene = sweep->start();
  return work;
}

}  // namespace

std::optional<Problem> Workspace::problem() const {
  for (const auto& [id, draft] : drafts) {
    if (!draft.error.empty()) return Problem{"That cannot be read as a size", draft.error};
  }
  return results.problem;
}

View Workspace::shown_view() const {
  return results.figure_data ? paired_views(*results.figure_data, pinned_data.get(), view).current : view;
}

Count Workspace::current_experiment() const {
  const std::vector<Experiment>& experiments = guide.experiments;
  // If several experiments have this launch, the one with this view wins.
  const auto likeness = [&](const Experiment& each) {
    if (each.slide.scene != scene || each.slide.pinned != pinned) return 0;
    return each.slide.view.kind == view.kind ? 2 : 1;
  };
  const auto found = std::ranges::max_element(experiments, {}, likeness);
  return (found != experiments.end() && likeness(*found) > 0 ? found : experiments.end()) - experiments.begin();
}

Work Workspace::work() const { return with_step_stored(static_cast<const Work&>(*this), sweep); }

Work Workspace::work_as_run() const {
  Work copy = static_cast<const Work&>(*this);
  if (results.plan && results.scene == scene) copy.scene = results.plan->scene;
  return with_step_stored(std::move(copy), sweep);
}

Scene started_afresh(const Scene& scene, std::string source) {
  Scene fresh = scene_of_new_source(scene, std::move(source));
  fresh.title = scene.title;
  fresh.kernel = scene.kernel;
  return fresh;
}

void Workspace::replace_scene(Scene next) {
  scene = std::move(next);
  ++scene_serial;
  drafts.clear();
  if (mode == Mode::timeline) mode = Mode::picture;
  sweep.reset();
  typing_grid = false;
  next_step_at.reset();
  walk_start.reset();
  picking_number = false;
  view = {.kind = view.kind,
          .orbit = view.orbit,
          .labels = view.labels,
          .element_labels = view.element_labels,
          .flat = view.flat,
          .ptx = view.ptx,
          .headline = lecture.empty() ? "" : view.headline,
          .sides = view.sides,
          .panels = view.panels,
          .card = view.card};
}

void Workspace::show(Slide next) {
  replace_scene(next.scene);
  slide() = std::move(next);
}

void Workspace::load(const Work& next) {
  mode = mode_without_gallery();
  replace_scene(next.scene);
  static_cast<Work&>(*this) = next;
}

void Workspace::go_to_step(Count number) {
  const Slide* next = step_at(number);
  if (next == nullptr) return;
  end_sweep();
  store_step();
  step = number;
  on_arrival = *next;
  show(*next);
}

void Workspace::delete_step() {
  if (step == 0) return;
  remove_step();
  if (const Slide* next = step_at(step)) show(on_arrival.emplace(*next));
}

void Workspace::end_sweep() {
  if (sweep) scene = sweep->start();
  sweep.reset();
}

}  // namespace gridscope::ui
