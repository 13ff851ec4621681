#pragma once

#include "app/launch/program_cache.hpp"
#include "app/scene/scene.hpp"
#include "app/trace/launch.hpp"

namespace gridscope {

/// Sets the launch's arguments and arrays: an array of the data's shape for each pointer, and for each scalar the size
/// that its name suggests, unless the scene says otherwise.
void bind_arguments(const Program& program, const Scene& scene, ProgramCache& programs, Launch& launch);

/// The bits that the launch passes for a parameter.
std::uint64_t argument_bits(const Launch& launch, const Parameter& parameter);

}  // namespace gridscope
