#pragma once

#include <memory>
#include <optional>

#include "app/launch/program_cache.hpp"
#include "app/scene/scene.hpp"
#include "app/trace/limits.hpp"

namespace gridscope {

/// A scene made ready to run, or the reason that CUDA would refuse it.
struct Plan {
  std::shared_ptr<const Program> program;
  /// If the launch is refused, this has only its dimensions.
  std::shared_ptr<const Launch> launch;
  std::optional<Refusal> refusal;
};

/// Throws if the scene cannot be compiled, evaluated or bound, or is past gridscope's own limits.
Plan plan_launch(const Scene& scene, ProgramCache& programs);

/// The scene's grid as numbers.
Shape evaluate_grid(const Scene& scene, ProgramCache& programs);

}  // namespace gridscope
