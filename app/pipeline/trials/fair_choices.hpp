#pragma once

// These are the other launches that a kernel may have been written for.

#include "app/pipeline/trials/trials.hpp"

namespace gridscope {

struct FairChoice {
  Scene scene;
  /// The text names the choice, as in "blocks of 128".
  std::string text;
  /// Other arguments can hide a mistake by switching its code off, and are then no fair choice.
  bool changes_arguments = false;
};

/// `asked` says what is open, and `first` is the first guess for that. The likeliest choice comes first.
std::vector<FairChoice> fair_choices(const Scene& asked, const Plan& first, Trials& trials);

/// Returns the part of the data that one block covers.
Dim3 tile_of(const Scene& scene, Trials& trials);

}  // namespace gridscope
