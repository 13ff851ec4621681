#pragma once

#include <memory>
#include <optional>

#include "app/program/compiler.hpp"
#include "app/scene/scene.hpp"
#include "app/trace/limits.hpp"

namespace gridscope {

/// A plan is a scene that is ready to run, or that CUDA would refuse.
struct Plan {
  std::shared_ptr<const Program> program;
  /// If the launch is refused, this has only its dimensions.
  std::shared_ptr<const Launch> launch;
  std::optional<Refusal> refusal;
  /// This scene has no size left open.
  Scene scene;

  /// Returns whether the arguments are those that a whole program gave the kernel.
  bool is_captured() const;
  /// Returns whether gridscope chose a size, the block, an argument or an array's contents.
  bool is_assumed() const;
};

/// Returns the scene's source. With the boundary check off, that is the source as its author would have written it
/// without the check. Throws if there is no such check.
std::string source_to_run(const Scene& scene, Compiler& compiler, const std::stop_token& stop = {});

/// Throws if the scene cannot be compiled, evaluated or bound, or is past gridscope's own limits.
Plan plan_launch(const Scene& asked, Compiler& compiler, const std::stop_token& stop = {});

/// This form is for a kernel that is already compiled.
Plan plan_launch(std::shared_ptr<const Program> program, const Scene& asked, Compiler& compiler,
                 const std::stop_token& stop = {});

/// Readies a scene whose source the user is editing. A choice that no longer applies is dropped, and if no kernel is
/// chosen, the first is taken. `kernels` gets the names of all kernels, even if this then throws.
Scene as_edited(Scene scene, Compiler& compiler, const std::stop_token& stop,
                std::vector<std::string>* kernels = nullptr);

/// Returns the scene's grid as numbers.
Shape evaluate_grid(const Scene& scene, Compiler& compiler);

}  // namespace gridscope
