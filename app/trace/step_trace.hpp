// One block's run, statement by statement, in one of the orders that CUDA allows.
#pragma once

#include <map>

#include "app/source/statements.hpp"
#include "app/trace/requests.hpp"

namespace gridscope {

struct StepRequest {
  Count block = 0;
  /// With one, each warp in turn runs up to the next barrier, and only that one is followed. With none, all warps take
  /// each statement together.
  std::optional<int> warp;

  bool operator==(const StepRequest&) const = default;
};

// In these three, `thread` counts within the block.

struct Assignment {
  /// Among the program's `variables`, and on into its `reals`.
  std::uint32_t variable;
  int thread;
  std::uint64_t bits;
};

struct Choice {
  std::uint32_t condition;
  int thread;
  bool result;
};

struct Visit {
  /// A position in the launch's arrays.
  std::uint8_t array;
  record::Access access;
  bool performed;
  int thread;
  Count element;
  /// Of the element's first number, afterwards.
  std::uint64_t bits;
};

struct TracedStep {
  /// None for what other warps than the one followed have done meanwhile, of which only the writes are kept.
  Lines lines;
  /// For each warp, the lanes that took part.
  std::vector<std::uint32_t> lanes;
  /// How many barriers the block had passed, and whether the lanes now wait at one.
  int barriers = 0;
  bool waits = false;
  std::vector<Assignment> assignments;
  std::vector<Choice> choices;
  std::vector<Visit> visits;

  bool has(Count thread) const { return (lanes[thread / record::warp_size] >> thread % record::warp_size & 1) != 0; }
};

/// The first requests that a warp made with one operation on one array, and how many it made.
struct WarpRequests {
  std::vector<Request> first;
  Count count = 0;
};

struct StepTrace {
  StepRequest request;
  std::vector<TracedStep> steps;
  /// False if the block did more than there was room to keep.
  bool whole = true;
  /// Of the warp that is followed, by operation and array.
  std::map<std::pair<std::size_t, std::size_t>, WarpRequests> requests;
};

}  // namespace gridscope
