#pragma once

#include "app/program/compiler.hpp"
#include "app/scene/scene.hpp"

namespace gridscope {

/// These are a scene's guesses, worked out for its data and block.
struct GuessedValues {
  std::map<std::string, std::string> scalars;
  std::map<std::string, Shape> shapes;
  std::optional<Count> shared_bytes;
};

/// An array's size may name a scalar as `{K}`. It then follows the user's choice of that scalar too.
GuessedValues guessed_values(const Scene& scene, const Program& program, const Dim3& grid, Compiler& compiler);

}  // namespace gridscope
