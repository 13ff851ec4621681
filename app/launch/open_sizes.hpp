#pragma once

#include "app/compile/program.hpp"
#include "app/launch/program_cache.hpp"
#include "app/scene/scene.hpp"

namespace gridscope {

/// The scene with its open sizes chosen: a launch that the kernel looks written for, and small enough to read.
Scene with_sizes_chosen(Scene scene, const Program& program, ProgramCache& programs);

}  // namespace gridscope
