#include "bench/viewer.hpp"

#include "app/figure/views.hpp"

#include "bench/measure.hpp"

namespace gridscope::bench {

PipelineState Viewer::wait_for(const Scene& scene) {
  PipelineState state = pipeline_.poll();
  for (; state.scene != scene; state = pipeline_.poll()) news_.acquire();
  return state;
}

void Viewer::show(const Scene& scene) {
  constexpr Box canvas{0, 0, 1114, 658};
  pipeline_.show(scene);
  const PipelineState state = wait_for(scene);
  if (state.problem) throw Error("{}", state.problem->sentence);
  lay_out_view(*state.figure_data, {}, canvas, fonts_, light_theme);
}

double Viewer::time_slider(Scene scene, int rounds) {
  return median_milliseconds(rounds, [&](int round) {
    scene.data.size.x += round % 2 == 0 ? -1 : 1;
    show(scene);
  });
}

double Viewer::time_stop(const Scene& scene) {
  double longest = 0;
  Scene changed = scene;
  for (const int delay : {0, 300, 900}) {
    ++changed.max_steps;
    pipeline_.show(changed);
    for (PipelineState state; !state.advance; state = pipeline_.poll()) {
      if (state.scene == changed) throw Error("The launch that was to be stopped ended by itself.");
      std::this_thread::sleep_for(std::chrono::milliseconds(10));
    }
    std::this_thread::sleep_for(std::chrono::milliseconds(delay));
    longest = std::max(longest, milliseconds([&] {
                         pipeline_.stop();
                         if (!wait_for(changed).problem.value_or(Problem()).stopped)
                           throw Error("The launch did not stop.");
                       }));
  }
  return longest;
}

}  // namespace gridscope::bench
