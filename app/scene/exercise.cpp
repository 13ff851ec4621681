#include "app/scene/exercise.hpp"

namespace gridscope {

bool SharedExercise::operator==(const SharedExercise& other) const {
  return held == other.held || (held && other.held && *held == *other.held);
}

Scene first_attempt(Exercise exercise) {
  const Scene& reference = exercise.reference;
  Scene attempt{.title = reference.title,
                .source = exercise.starter,
                .data = reference.data,
                .block = reference.block,
                .grid = reference.grid};
  attempt.exercise = {std::make_shared<const Exercise>(std::move(exercise))};
  return attempt;
}

void edit_exercise(Scene& attempt, const std::function<void(Exercise&)>& change) {
  Exercise changed = *attempt.exercise;
  change(changed);
  attempt.exercise = {std::make_shared<const Exercise>(std::move(changed))};
}

}  // namespace gridscope
