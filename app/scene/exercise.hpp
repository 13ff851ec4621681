// An exercise is a task, with a reference kernel that an attempt is held against.
#pragma once

#include <functional>

#include "app/scene/scene.hpp"

namespace gridscope {

/// This says whose block and grid an attempt runs with. With `either`, any fair launch will do for an attempt that has
/// none of its own.
enum class LaunchedBy : std::uint8_t { exercise, student, either };
inline constexpr std::array<std::string_view, 3> launched_by_names = {"exercise", "student", "either"};

/// A cost is something that the record can count, and that an exercise can limit.
enum class Cost : std::uint8_t { loads, sectors, bank_conflicts, divergent_warps };
inline constexpr std::array<std::string_view, 4> cost_names = {"loads", "sectors", "bank_conflicts", "divergent_warps"};
using Costs = std::map<Cost, double>;

inline constexpr double usual_tolerance = 1e-4;

struct Exercise {
  /// Only a built-in exercise has a name.
  std::string name;
  std::string task;
  std::vector<std::string> hints;
  std::string starter;
  /// This scene gives the arguments, the data and the usual launch. In a handout it has no source.
  Scene reference;
  /// A handout has the reference as PTX.
  std::string compiled;

  /// A real number may be off by this share of its expected size, or of its array's mean size if that is larger.
  double tolerance = usual_tolerance;
  /// The budgets hold at the reference's own size.
  Costs budgets;
  LaunchedBy launched_by = LaunchedBy::exercise;
  /// The data is also made larger than the grid covers.
  bool past_grid = false;
  /// The data has the same size on all axes.
  bool square = false;
  /// If any sizes are listed, they take the place of the awkward ones.
  std::vector<Shape> sizes;
  /// If any arrays are listed, the others that the reference writes are only scratch space.
  std::vector<std::string> results;

  bool operator==(const Exercise&) const = default;
};

/// Returns the scene that a student starts from.
Scene first_attempt(Exercise exercise);

/// Changes the scene's exercise, which it must have.
void edit_exercise(Scene& attempt, const std::function<void(Exercise&)>& change);

}  // namespace gridscope
