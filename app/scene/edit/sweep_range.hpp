#pragma once

#include "app/scene/scene.hpp"

namespace gridscope {

/// A sweep gives the x size of the data or of the block these values. `last` is among them if the step meets it.
struct SweepRange {
  Count first;
  Count last;
  Count step;
};

SweepRange sweep_range(const Scene& start, Shape Scene::* part);
/// Gives the scene one of those sizes, and a grid that follows it.
void set_swept_size(Scene& scene, Shape Scene::* part, Count size);

}  // namespace gridscope
