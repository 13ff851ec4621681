#pragma once

#include <vector>

#include "app/base/dim3.hpp"

namespace gridscope {

/// This is a set of places, such as the bytes of an array. Its stretches ascend, and do not touch.
class Ranges {
 public:
  Ranges() = default;
  Ranges(Range stretch) { add(stretch); }

  /// Adding is quickest in ascending order.
  void add(Range stretch);
  void add(const Ranges& other);
  Ranges without(const Ranges& other) const;
  Ranges within(const Ranges& other) const { return without(without(other)); }
  Ranges shifted(Count by) const;
  bool contains(Count place) const;
  bool meets(const Ranges& other) const;

  const std::vector<Range>& stretches() const { return stretches_; }
  bool empty() const { return stretches_.empty(); }
  Count total() const;
  /// Returns the position after the last byte, or 0 if the set is empty.
  Count end() const { return empty() ? 0 : stretches_.back().end; }
  bool operator==(const Ranges&) const = default;

 private:
  std::vector<Range> stretches_;
};

}  // namespace gridscope
