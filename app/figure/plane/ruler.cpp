#include "app/figure/plane/ruler.hpp"

namespace gridscope {
namespace {

constexpr double smallest_bin = 2;
/// A group of cells may be thinner than a bin, if that lets it keep its own colour.
constexpr double smallest_group = 1.5;
constexpr double smallest_gap = 1.2;

}  // namespace

Ruler::Ruler(Count cells, std::vector<Level> levels) : cells_(cells) {
  for (Level& level : levels) {
    level.period = std::max<Count>(level.period, 1);
    pitches_.push_back(length_of(level.period) + level.gap);
    levels_.push_back(level);
  }
}

double Ruler::start_of(Count cell) const {
  double distance = 0;
  for (std::size_t level = levels_.size(); level-- > 0;) {
    distance += real(cell / levels_[level].period) * pitches_[level];
    cell %= levels_[level].period;
  }
  return distance + real(cell);
}

Count Ruler::cell_at(double distance) const {
  distance = std::clamp(distance, 0.0, 0x1p52);
  Count cell = 0;
  Count room = std::numeric_limits<Count>::max();
  for (std::size_t level = levels_.size(); level-- > 0;) {
    const Count period = levels_[level].period;
    const Count group = std::min(static_cast<Count>(distance / pitches_[level]), (room - 1) / period);
    distance -= real(group) * pitches_[level];
    cell += group * period;
    room = std::min(period, room - group * period);
  }
  return cell + std::min(static_cast<Count>(distance), room - 1);
}

double Ruler::distance_to(double position) const {
  const auto cell = static_cast<Count>(std::max(position, 0.0));
  return std::lerp(start_of(cell), start_of(cell + 1), position - real(cell));
}

double Ruler::position_at(double distance) const {
  const Count cell = cell_at(distance);
  return real(cell) + (distance - start_of(cell)) / (start_of(cell + 1) - start_of(cell));
}

Range Ruler::bin_around(Count cell, double scale) const {
  if (scale >= smallest_bin) return {cell, cell + 1};
  // Go down to the smallest group that can be seen, and divide that evenly into bins of whole parts.
  Range group{0, cells_};
  Count part = 1;
  double part_length = scale;
  for (std::size_t level = levels_.size(); level-- > 0;) {
    const Count period = levels_[level].period;
    if (pitches_[level] * scale < smallest_group) {
      part = period;
      part_length = pitches_[level] * scale;
      break;
    }
    group.begin += (cell - group.begin) / period * period;
    group.end = std::min(group.end, group.begin + period);
  }
  const Count parts = ceil_div(group.end - group.begin, part);
  const Count count = std::clamp<Count>(static_cast<Count>(real(parts) * part_length / smallest_bin), 1, parts);
  const Count index = (cell - group.begin) / part * count / parts;
  return {group.begin + ceil_div(index * parts, count) * part,
          std::min(group.end, group.begin + ceil_div((index + 1) * parts, count) * part)};
}

std::vector<Range> Ruler::bins(Interval visible, double scale) const {
  std::vector<Range> all;
  const Count end = visible.to > 0 ? std::min(cells_, cell_at(visible.to) + 1) : 0;
  for (Count cell = cell_at(visible.from); cell < end; cell = all.back().end) all.push_back(bin_around(cell, scale));
  return all;
}

std::vector<Interval> Ruler::intervals(const std::vector<Range>& bins, double scale, double offset) const {
  std::vector<Interval> all;
  for (const Range& bin : bins) {
    const Interval interval{offset + start_of(bin.begin) * scale, offset + length_of(bin.end) * scale};
    if (!all.empty() && interval.from - all.back().to < smallest_gap) all.back().to = interval.from;
    all.push_back(interval);
  }
  return all;
}

}  // namespace gridscope
