#pragma once

#include <mutex>
#include <set>

#include "app/pipeline/runner.hpp"
#include "app/scene/exercise.hpp"

namespace gridscope {

/// An attempt is tried on each of these.
struct MarkedSize {
  Shape data;
  /// This grid takes the place of the usual one, and is too small for the data.
  std::optional<Shape> grid;
  bool operator==(const MarkedSize&) const = default;
};

/// Returns text such as "n = 33" or "5 × 3".
std::string size_text(const Shape& data);

/// The key knows the sizes that an exercise is marked at, and what the reference makes of each. Any thread may use it.
class AnswerKey {
 public:
  /// Throws if the reference cannot be run, has an error, or has no result.
  AnswerKey(SharedExercise exercise, Compiler& compiler, const std::stop_token& stop = {});

  const SharedExercise& exercise() const { return exercise_; }
  /// Returns the sizes for an attempt with this block, the smallest first.
  std::vector<MarkedSize> sizes_for(const Dim3& block, const std::stop_token& stop = {});
  /// Returns null for a size that the reference is not written for.
  std::shared_ptr<const LaunchRun> expected_at(const Shape& data, const std::stop_token& stop = {});
  /// Says whether the exercise leaves the choice of sizes to gridscope, and whether they must be equal on all axes.
  bool has_open_sizes() const { return exercise_->sizes.empty(); }
  bool is_square() const { return is_square_; }

 private:
  LaunchRun run_reference(const Shape& data, const std::stop_token& stop);
  std::vector<Dim3> awkward_sizes(const Dim3& tile) const;

  SharedExercise exercise_;
  Compiler& compiler_;
  /// One block of the reference covers this part of the data.
  Dim3 tile_;
  /// The reference's grid covers this much, if it does not grow with the data.
  std::optional<Dim3> covered_;
  bool is_square_ = false;
  /// The reference has these findings at its own size, so they rule no other size out.
  std::set<FindingKind> usual_findings_;

  std::mutex mutex_;
  Runner runner_{EngineChoice::cpu};
  std::map<std::array<Count, axes>, std::shared_ptr<const LaunchRun>> expected_;
};

}  // namespace gridscope
