#pragma once

#include "app/pipeline/trials/trials.hpp"

namespace gridscope {

/// This is a launch as the host code's text has it, for a program that was not run.
struct ReadLaunch {
  Scene scene;
  /// The host code leaves no choice of the data's size.
  bool has_size = false;
};

/// `first` is the first guess for a scene with open sizes. Large data is made small, with the same threads to spare.
std::optional<ReadLaunch> read_launch(const Plan& first, Trials& trials);

/// Returns the guessed block, with each axis that the host code works out from constants and the kernel's arguments.
Shape read_block(const Plan& first, Trials& trials);

/// Returns data of a few tiles, which leaves as many threads to spare as `data` does.
Shape small_data_like(Shape data, const Dim3& tile);

}  // namespace gridscope
