// The user's state folder keeps how far a student has come with each exercise.
#pragma once

#include "app/scene/exercise.hpp"

namespace gridscope {

struct ExerciseProgress {
  /// The source is empty until the student has changed the starter.
  std::string source;
  Count hints_shown = 0;
  /// An exercise stays passed, whatever becomes of its source.
  bool passed = false;
  bool operator==(const ExerciseProgress&) const = default;
};

/// Returns the name that the exercise's progress is kept under. A handout has that of the exercise that it came from.
std::string progress_key(const Exercise& exercise);

/// Returns no progress if there is none, or if it cannot be read.
ExerciseProgress kept_progress(const std::string& key);
void keep_progress(const std::string& key, const ExerciseProgress& progress);

}  // namespace gridscope
