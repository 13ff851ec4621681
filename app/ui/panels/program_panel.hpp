#pragma once

#include "app/figure/pages/timeline.hpp"
#include "app/ui/controls/context.hpp"

namespace gridscope::ui {

/// Shows the timeline and the output of a whole program, in place of the picture.
class ProgramPanel {
 public:
  void show(const Context& context, const Box& bar, const Box& stage);

 private:
  void show_timeline(const Context& context, const ProgramSession::State& state, Box box);

  std::optional<CallTimeline> timeline_;
  /// The timeline was laid out for these steps, in this box.
  std::pair<std::shared_ptr<const std::vector<Step>>, Box> laid_out_for_;
};

}  // namespace gridscope::ui
