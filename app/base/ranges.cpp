#include "app/base/ranges.hpp"

#include <algorithm>
#include <iterator>

namespace gridscope {

void Ranges::add(Range stretch) {
  if (stretch.begin >= stretch.end) return;
  if (empty() || stretch.begin > end()) return stretches_.push_back(stretch);
  const auto first = std::ranges::lower_bound(stretches_, stretch.begin, {}, &Range::end);
  const auto after = std::ranges::upper_bound(stretches_, stretch.end, {}, &Range::begin);
  if (first != after) stretch = {std::min(stretch.begin, first->begin), std::max(stretch.end, after[-1].end)};
  stretches_.insert(stretches_.erase(first, after), stretch);
}

void Ranges::add(const Ranges& other) {
  std::vector<Range> both;
  std::ranges::merge(stretches_, other.stretches_, std::back_inserter(both), {}, &Range::begin, &Range::begin);
  stretches_.clear();
  for (const Range& stretch : both) add(stretch);
}

Ranges Ranges::without(const Ranges& other) const {
  Ranges rest;
  auto hole = other.stretches_.begin();
  for (Range stretch : stretches_) {
    for (; hole != other.stretches_.end() && hole->begin < stretch.end; ++hole) {
      rest.add({stretch.begin, hole->begin});
      stretch.begin = std::max(stretch.begin, hole->end);
      if (hole->end > stretch.end) break;
    }
    rest.add(stretch);
  }
  return rest;
}

Ranges Ranges::shifted(Count by) const {
  Ranges moved = *this;
  for (Range& stretch : moved.stretches_) stretch = {stretch.begin + by, stretch.end + by};
  return moved;
}

bool Ranges::contains(Count place) const {
  const auto found = std::ranges::upper_bound(stretches_, place, {}, &Range::end);
  return found != stretches_.end() && found->begin <= place;
}

bool Ranges::meets(const Ranges& other) const {
  if (stretches_.size() > other.stretches_.size()) return other.meets(*this);
  return std::ranges::any_of(stretches_, [&](const Range& own) {
    const auto found = std::ranges::upper_bound(other.stretches_, own.begin, {}, &Range::end);
    return found != other.stretches_.end() && found->begin < own.end;
  });
}

Count Ranges::total() const {
  Count bytes = 0;
  for (const Range& stretch : stretches_) bytes += stretch.end - stretch.begin;
  return bytes;
}

}  // namespace gridscope
