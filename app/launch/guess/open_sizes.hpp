#pragma once

#include "app/program/compiler.hpp"
#include "app/program/program.hpp"
#include "app/scene/scene.hpp"

namespace gridscope {

/// Chooses the scene's open sizes, for a launch that suits the kernel and is small enough to read.
Scene with_sizes_chosen(Scene scene, const Program& program, Compiler& compiler);

/// Does the same for a block that is itself a guess, so the grid follows what one block covers.
Scene with_tile_chosen(Scene scene, const Program& program, Compiler& compiler);

/// Returns how many axes the kernel's data seems to have.
int data_rank_of(const Program& program);

}  // namespace gridscope
