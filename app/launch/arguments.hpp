#pragma once

#include "app/program/compiler.hpp"
#include "app/scene/scene.hpp"
#include "app/trace/launch.hpp"

namespace gridscope {

/// Sets the launch's arguments and arrays: an array of the data's shape for each pointer, and for each scalar the size
/// that its name suggests, unless the scene says otherwise. The launch's index must be set.
void bind_arguments(const Program& program, const Scene& scene, Compiler& compiler, Launch& launch);

/// Returns the size of an element of the kernel's `extern __shared__` array, if it has one.
std::optional<Count> dynamic_shared_element(const Program& program);

/// Drops the choices for parameters and variables that the kernel no longer has.
Scene without_stale_choices(Scene scene, const Program& program);

/// Returns the bits that the launch passes for a parameter.
std::uint64_t argument_bits(const Launch& launch, const Parameter& parameter);
inline Count argument_value(const Launch& launch, const Parameter& integer) {
  return static_cast<Count>(widened(argument_bits(launch, integer), integer.type));
}

}  // namespace gridscope
