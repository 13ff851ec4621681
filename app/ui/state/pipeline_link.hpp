#pragma once

#include "app/ui/state/workspace.hpp"

namespace gridscope::ui {

/// The panels need this detail for what they drew.
struct WantedDetail {
  std::vector<Count> blocks;
  std::vector<Count> pinned_blocks;
  std::optional<Count> thread_in_focus;
};

/// This part of the controller gives the launch and the pinned launch to pipelines, and takes their results.
class PipelineLink {
 public:
  /// `pipeline` must already have been shown `first_scene`.
  PipelineLink(Workspace& workspace, Pipeline& pipeline, Scene first_scene, std::function<void()> wake)
      : workspace_(workspace), pipeline_(pipeline), asked_for_(std::move(first_scene)), wake_(std::move(wake)) {}

  void take_results(double seconds);
  /// If the scene is a launch of the program, its picture gets the findings of the program's run.
  void agree_with_run();
  void update_shown_source();
  void ask(WantedDetail detail);
  void stop() { pipeline_.stop(); }
  void run_again() { pipeline_.show(asked_for_ = workspace_.scene); }
  bool working() const { return !workspace_.results.settled || !pinned_settled_; }

 private:
  void keep_picture_while_typing();
  void follow_pinned(std::vector<Count> wanted_blocks);

  Workspace& workspace_;
  Pipeline& pipeline_;
  Scene asked_for_;
  std::function<void()> wake_;
  double settled_at_ = 0;
  /// This is the last notice about typographic characters in the source.
  std::string replaced_;
  std::shared_ptr<const FigureData> before_typing_;
  /// The second is the first with the findings of this launch of the program.
  std::shared_ptr<const FigureData> alone_;
  std::shared_ptr<const FigureData> agreed_;
  std::shared_ptr<const LaunchGroup> agreed_with_;
  std::optional<Scene> pinned_asked_for_;
  bool pinned_settled_ = true;
  std::optional<Pipeline> pinned_pipeline_;
};

}  // namespace gridscope::ui
