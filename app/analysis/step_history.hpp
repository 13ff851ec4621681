// A walk set out so that its memory can be shown at any step.
#pragma once

#include "app/trace/step_trace.hpp"

namespace gridscope {

/// The part of an array that a walk touches.
struct SteppedArray {
  /// A position in the launch's arrays.
  std::size_t array;
  /// Ascending.
  std::vector<Count> elements;
  /// Whether any of them is read before it is written.
  bool is_input = false;

  /// Empty if the walk does not touch that element.
  std::optional<std::size_t> place_of(Count element) const;
};

/// An array's contents before the walk, or after a round of writes. A round ends at a barrier, or where an element is
/// written again.
struct Version {
  /// A position in `Replay::arrays`.
  std::size_t array;
  /// Of its first write; none for the contents before.
  std::optional<std::size_t> first_step;
  /// Among those of its array that are written, from 1.
  Count round = 0;
};

struct Write {
  std::size_t step;
  /// A position in `Replay::arrays`, and one in its elements.
  std::size_t array;
  std::size_t place;
  std::uint64_t bits;
  /// Only for an array of one axis.
  std::size_t version = 0;
  /// The places in the version before that its thread read for it, if it read nothing else.
  std::vector<std::size_t> sources;
};

struct StepHistory {
  StepTrace step_trace;
  /// Inputs, shared memory, then the rest.
  std::vector<SteppedArray> arrays;
  /// Of the arrays of one axis, in the order of time.
  std::vector<Version> versions;
  std::vector<Write> writes;

  std::optional<std::size_t> stepped(std::size_t array) const;
  /// The position of a view's step.
  std::size_t position_of(Count step) const {
    return (step > 0 ? std::min<std::size_t>(step, step_trace.steps.size()) : step_trace.steps.size()) - 1;
  }
  /// The nearest step in that direction that ends at a barrier, or else the first or the last.
  std::size_t barrier_from(std::size_t position, int direction) const;
};

/// It has at least one step.
StepHistory step_history_of(StepTrace step_trace, const Launch& launch);

}  // namespace gridscope
