// A step trace is one block's run, statement by statement, in one of the orders that CUDA allows.
#pragma once

#include <map>

#include "app/source/statements.hpp"
#include "app/trace/requests.hpp"

namespace gridscope {

struct StepRequest {
  Count block = 0;
  /// If a warp is given, each warp in turn runs up to the next barrier, and only the given one is followed. Otherwise
  /// all warps take each statement together.
  std::optional<int> warp;

  bool operator==(const StepRequest&) const = default;
};

// In the next three types, `thread` counts within the block.

struct Assignment {
  /// This is a position in the program's `variables`. Positions past those go on in its `reals`.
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
  /// This is a position in the launch's arrays.
  std::uint8_t array;
  record::Access access;
  bool performed;
  int thread;
  Count element;
  /// These are the bits of the element's first number after the access.
  std::uint64_t bits;
};

struct TracedStep {
  /// A step has no lines if it stands for what the warps that are not followed did meanwhile. Only their writes are
  /// kept.
  Lines lines;
  /// For each warp, this holds the lanes that took part.
  std::vector<std::uint32_t> lanes;
  /// These say how many barriers the block had passed, and whether the lanes now wait at one.
  int barriers = 0;
  bool waits = false;
  std::vector<Assignment> assignments;
  std::vector<Choice> choices;
  std::vector<Visit> visits;

  bool has(Count thread) const { return (lanes[thread / record::warp_size] >> thread % record::warp_size & 1) != 0; }
};

/// This holds the first requests that a warp made with one operation on one array, and how many it made.
struct WarpRequests {
  std::vector<Request> first;
  Count count = 0;
};

struct StepTrace {
  StepRequest request;
  std::vector<TracedStep> steps;
  /// The trace is not whole if the block did more than there was room to keep.
  bool whole = true;
  /// These are the requests of the warp that is followed. The key is the operation and the array.
  std::map<std::pair<std::size_t, std::size_t>, WarpRequests> requests;
};

}  // namespace gridscope
