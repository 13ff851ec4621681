#pragma once

#include <vector>

#include "app/base/dim3.hpp"

namespace gridscope {

/// A set of bytes of an allocation, as stretches that ascend and do not meet.
class Ranges {
 public:
  /// Quickest in ascending order.
  void add(Range stretch);
  void add(const Ranges& other);
  Ranges without(const Ranges& other) const;

  const std::vector<Range>& stretches() const { return stretches_; }
  bool empty() const { return stretches_.empty(); }
  Count total() const;
  /// Past the last byte; 0 if there is none.
  Count end() const { return empty() ? 0 : stretches_.back().end; }

 private:
  std::vector<Range> stretches_;
};

}  // namespace gridscope
