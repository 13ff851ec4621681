#include "app/ui/state/pipeline_link.hpp"

#include <utility>

#include "app/analysis/judgement.hpp"
#include "app/figure/pages/comparison.hpp"

namespace gridscope::ui {

void PipelineLink::take_results(double seconds) {
  constexpr double seconds_until_slow = 0.25;
  const PipelineState& results = workspace_.results = pipeline_.poll();
  Scene& scene = workspace_.scene;
  keep_picture_while_typing();
  if (scene.is_open() && results.plan && results.scene == scene) scene = results.plan->scene;
  if (results.plan && std::exchange(replaced_, results.plan->program->replaced) != results.plan->program->replaced &&
      !replaced_.empty())
    workspace_.notice = {replaced_};
  if (results.settled || workspace_.sweep) settled_at_ = seconds;
  workspace_.is_slow = seconds - settled_at_ > seconds_until_slow;
}

void PipelineLink::agree_with_run() {
  const ProgramState& program = workspace_.program;
  PipelineState& results = workspace_.results;
  if (program.session && !program.picture_is_stale && program.origin == LaunchOrigin::program &&
      results.scene == workspace_.scene && results.figure_data && !workspace_.problem()) {
    const std::shared_ptr<const LaunchGroup> launch(program.session->run,
                                                    &program.run()->launches[program.launch.value_or(0)]);
    if (alone_ != results.figure_data || agreed_with_ != launch) {
      FigureData agreed = *results.figure_data;
      agree_with(launch->checked.judgement(), agreed.trace, agreed.report);
      agreed_ = std::make_shared<const FigureData>(std::move(agreed));
    }
    alone_ = results.figure_data;
    agreed_with_ = launch;
  }
  // The picture keeps its findings for as long as it is on show.
  if (results.figure_data == alone_) {
    results.figure_data = agreed_;
  } else {
    alone_ = agreed_ = nullptr;
    agreed_with_.reset();
  }
}

/// The compiler keeps what it has parsed, so this waits only the first time that a source has its check off.
void PipelineLink::update_shown_source() {
  if (workspace_.scene.guarded) return;
  try {
    workspace_.source_without_guard = source_to_run(workspace_.scene, pipeline_.compiler());
  } catch (const Error&) {
    workspace_.source_without_guard = workspace_.scene.source;
  }
}

/// Typing 2000 passes through 200. If 2000 is refused, the user expects the picture from before the typing.
void PipelineLink::keep_picture_while_typing() {
  std::shared_ptr<const FigureData>& figure_data = workspace_.results.figure_data;
  const bool wrong = workspace_.problem().has_value();
  if (!workspace_.drafts.empty() && !before_typing_) before_typing_ = figure_data;
  if (workspace_.drafts.empty() && !wrong) before_typing_.reset();
  if (wrong && before_typing_) figure_data = before_typing_;
}

void PipelineLink::follow_pinned(std::vector<Count> wanted_blocks) {
  if (!workspace_.pinned) {
    workspace_.pinned_data.reset();
    pinned_settled_ = true;
    return;
  }
  if (!pinned_pipeline_) pinned_pipeline_.emplace(pipeline_.engine_setup(), wake_);
  const auto& own = workspace_.results.figure_data;
  pinned_pipeline_->look(
      paired_views(own ? *own : FigureData(), own ? workspace_.pinned_data.get() : nullptr, workspace_.view).pinned);
  if (std::exchange(pinned_asked_for_, workspace_.pinned) != workspace_.pinned)
    pinned_pipeline_->show(*workspace_.pinned);
  const PipelineState results = pinned_pipeline_->poll();
  const bool current = results.scene == workspace_.pinned;
  if (current && results.problem) {
    workspace_.notice = {.text = "The pinned launch cannot be shown. " + results.problem->sentence, .failure = true};
    workspace_.pinned.reset();
  }
  const auto figure_data = current && !results.problem ? results.figure_data : nullptr;
  pinned_settled_ = std::exchange(workspace_.pinned_data, figure_data) == figure_data && results.settled;
  if (figure_data) pinned_pipeline_->want_detail(*figure_data, std::move(wanted_blocks));
}

void PipelineLink::ask(WantedDetail detail) {
  PipelineState& results = workspace_.results;
  follow_pinned(std::move(detail.pinned_blocks));
  pipeline_.look(workspace_.shown_view());
  if (workspace_.scene != asked_for_) {
    run_again();
  } else if (results.figure_data) {
    const FigureData& published = results.figure_data == agreed_ ? *alone_ : *results.figure_data;
    if (detail.thread_in_focus) {
      detail.blocks.push_back(results.figure_data->launch().block_of(*detail.thread_in_focus));
      pipeline_.want_all_detail(published, detail.blocks.back());
    }
    pipeline_.want_detail(published, std::move(detail.blocks));
  }
  // The pipeline may have finished this request already, but its result has not been drawn yet.
  const PipelineState now = pipeline_.poll();
  results.settled = results.settled && now.settled && now.revision == results.revision;
}

}  // namespace gridscope::ui
