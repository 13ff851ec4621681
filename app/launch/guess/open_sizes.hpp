#pragma once

#include "app/program/compiler.hpp"
#include "app/program/program.hpp"
#include "app/scene/scene.hpp"

namespace gridscope {

/// The scene with its open sizes chosen: a launch that the kernel looks written for, and small enough to read.
Scene with_sizes_chosen(Scene scene, const Program& program, Compiler& compiler);

}  // namespace gridscope
