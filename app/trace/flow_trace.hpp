// A flow trace says where each value that one block stores has come from.
#pragma once

#include <array>
#include <vector>

#include "app/trace/launch.hpp"

namespace gridscope {

/// This is a position in a flow trace's `values`. A value that no array has a part in has the id 0.
using ValueId = std::uint32_t;
/// This is a position in a flow trace's `holdings`.
using HoldingId = std::uint32_t;

/// A holding is what one number of an element holds from one write to the next. In the types of this file an interval
/// is the number of barriers that the block has passed, and a thread counts within the block.
struct Holding {
  /// This is a position in the launch's arrays.
  std::size_t array;
  Count element;
  /// This says which of the element's numbers it is.
  int part;
  std::uint64_t bits;
  /// What the element held before the block began has no access, and no thread.
  record::Access access = record::Access::none;
  int thread = -1;
  int interval = 0;
  int line = 0;
  ValueId made_of = 0;

  bool is_written() const { return access != record::Access::none; }
};

/// Only the followed thread's values are kept in full. Another thread's value is `many` once it has many parts.
struct FlowValue {
  enum class Kind : std::uint8_t {
    constant,
    element,
    many,
    sum,
    difference,
    product,
    quotient,
    product_and_sum,
    function
  };
  Kind kind = Kind::constant;
  /// This says how many elements the value is made of, counting repeats, up to a limit.
  int weight = 0;
  int interval = 0;
  /// An element has its holding as its first part.
  std::array<ValueId, 3> parts{};
  /// Only elements and the followed thread's values have a type and bits.
  NumberType type;
  std::uint64_t bits = 0;
};

/// This stands for all reads of one holding in one interval.
struct FlowRead {
  HoldingId holding;
  int interval;
  Count times = 0;
  bool by_followed = false;
};

struct FlowAssignment {
  /// This is a position in the program's `variables`. Positions past those go on in its `reals`.
  std::uint32_t variable;
  int interval;
  std::uint64_t bits;
  ValueId value;
};

struct FlowTrace {
  /// The followed thread is counted in the whole launch.
  Count thread = 0;
  /// The holdings are in the order of time.
  std::vector<Holding> holdings;
  std::vector<FlowValue> values;
  std::vector<FlowRead> reads;
  /// These are the followed thread's.
  std::vector<FlowAssignment> assignments;
  /// Each interval but the last ends at the barrier on this line.
  std::vector<int> barrier_lines;
  /// The trace is not whole if the block did more than there was room to keep.
  bool whole = true;
};

}  // namespace gridscope
