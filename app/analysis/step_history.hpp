// A step history arranges a step trace so that its memory can be shown at any step.
#pragma once

#include "app/trace/step_trace.hpp"

namespace gridscope {

/// A stepped array is the part of an array that the stepped block touches.
struct SteppedArray {
  /// This is a position in the launch's arrays.
  std::size_t array;
  /// The elements are in ascending order.
  std::vector<Count> elements;
  /// An array is an input if any of the elements is read before it is written.
  bool is_input = false;

  /// Returns the element's position in `elements`, or nothing if the block does not touch it.
  std::optional<std::size_t> place_of(Count element) const;
};

/// A version is an array's contents before the first step, or after a round of writes. A round ends at a barrier, or
/// where an element is written again.
struct Version {
  /// This is a position in `StepHistory::arrays`.
  std::size_t array;
  /// This is the step of the version's first write. The initial contents have none.
  std::optional<std::size_t> first_step;
  /// The rounds of each array count from 1. The initial contents have round 0.
  Count round = 0;
};

struct Write {
  std::size_t step;
  /// These are a position in `StepHistory::arrays`, and a position in that array's elements.
  std::size_t array;
  std::size_t place;
  std::uint64_t bits;
  /// Only an array of one axis has versions.
  std::size_t version = 0;
  /// The thread read these places of the previous version for this write. There are none if it also read something
  /// else.
  std::vector<std::size_t> sources;
};

struct StepHistory {
  StepTrace step_trace;
  /// The inputs come first, then shared memory, then the rest.
  std::vector<SteppedArray> arrays;
  /// The versions of all arrays of one axis are in the order of time.
  std::vector<Version> versions;
  std::vector<Write> writes;

  std::optional<std::size_t> stepped(std::size_t array) const;
  /// Returns the position in the step trace of a view's step, which counts from 1 and is 0 for the last.
  std::size_t position_of(Count step) const {
    return (step > 0 ? std::min<std::size_t>(step, step_trace.steps.size()) : step_trace.steps.size()) - 1;
  }
  /// Returns the nearest step in that direction that ends at a barrier, or else the first or the last.
  std::size_t barrier_from(std::size_t position, int direction) const;
};

/// The history has at least one step.
StepHistory step_history_of(StepTrace step_trace, const Launch& launch);

}  // namespace gridscope
