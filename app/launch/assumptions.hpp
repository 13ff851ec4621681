// An assumption is something that a launch needs and the kernel's source does not say.
#pragma once

#include <string>
#include <vector>

#include "app/launch/plan.hpp"

namespace gridscope {

struct Assumption {
  enum class Kind : std::uint8_t { scalar, size, contents, shared_bytes, index };

  Kind kind;
  /// The name is that of the parameter or the array, if the assumption is about one.
  std::string name;
  /// The value is what the user typed, or a description of the guess.
  std::string value;
  /// A chosen value comes from the scene, and is no guess.
  bool chosen = false;
  /// Only a scalar has a type.
  NumberType type;

  /// Returns text such as "n = 1000" or "C[1000]".
  std::string phrase() const;
};

/// The plan's launch must be one that CUDA accepts.
std::vector<Assumption> assumptions_of(const Plan& plan);

/// Returns the choice as it was typed, or an empty text if the scene leaves it to gridscope.
std::string choice_of(const Scene& scene, const Assumption& assumption);

/// Makes `text` the scene's choice. With no text, gridscope guesses again. Throws for text that cannot be read.
void choose(Scene& scene, const Assumption& assumption, std::string_view text);

/// Returns a phrase for each size and argument that gridscope chose, such as "block 256".
std::vector<std::string> guess_phrases(const Plan& plan);

}  // namespace gridscope
