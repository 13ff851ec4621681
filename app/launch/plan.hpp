#pragma once

#include <memory>
#include <optional>

#include "app/program/compiler.hpp"
#include "app/scene/scene.hpp"
#include "app/trace/limits.hpp"

namespace gridscope {

/// A scene made ready to run, or the reason that CUDA would refuse it.
struct Plan {
  std::shared_ptr<const Program> program;
  /// If the launch is refused, this has only its dimensions.
  std::shared_ptr<const Launch> launch;
  std::optional<Refusal> refusal;
  /// With no size left open.
  Scene scene;

  /// Whether the arguments are those that a whole program gave it.
  bool is_captured() const;
};

/// Throws if the scene cannot be compiled, evaluated or bound, or is past gridscope's own limits.
Plan plan_launch(const Scene& asked, Compiler& compiler);

/// The same with the kernel already compiled.
Plan plan_launch(std::shared_ptr<const Program> program, const Scene& asked, Compiler& compiler);

/// The same for source that changes under the user's hands. A choice that no longer applies gives way and is no error,
/// and so does the lack of one among several kernels. `kernels` gets their names, even if this then throws.
Plan plan_as_edited(Scene scene, Compiler& compiler, const std::stop_token& stop,
                    std::vector<std::string>* kernels = nullptr);

/// The scene's grid as numbers.
Shape evaluate_grid(const Scene& scene, Compiler& compiler);

}  // namespace gridscope
