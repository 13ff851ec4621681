#pragma once

#include "app/program/compiler.hpp"
#include "app/scene/exercise.hpp"

namespace gridscope {

/// Makes an exercise whose reference is the scene's kernel. Trials choose arguments and data that let mistakes show.
Exercise exercise_from(Scene scene, Compiler& compiler, const std::stop_token& stop = {});

/// Returns the head of the program's kernel with an empty body, after the types and constants that a solution needs.
std::string starter_for(const Program& program);

}  // namespace gridscope
