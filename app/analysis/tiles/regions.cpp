#include "app/analysis/tiles/regions.hpp"

#include <algorithm>
#include <map>

namespace gridscope {
namespace {

using Use = FlowArray::Use;

/// Returns the distance between the starts of runs of elements, if they are evenly spaced.
std::optional<Count> pitch_of(const std::vector<Count>& elements) {
  std::vector<Count> starts;
  for (std::size_t i = 0; i < elements.size(); ++i) {
    if (i == 0 || elements[i] != elements[i - 1] + 1) starts.push_back(elements[i]);
  }
  if (starts.size() < 2) return std::nullopt;
  const Count pitch = starts[1] - starts[0];
  const auto is_uneven = [&](Count a, Count b) { return b - a != pitch; };
  return std::ranges::adjacent_find(starts, is_uneven) == starts.end() ? std::optional(pitch) : std::nullopt;
}

/// The first filling of shared memory, or the block's results, show the length of a row best.
std::vector<Count> first_part_of(const BlockFlow& flow, const FlowArray& array) {
  if (array.use != Use::input) return array.stored;
  std::vector<Count> elements;
  int first = -1;
  for (const FlowRead& read : flow.trace.reads) {
    const Holding& holding = flow.trace.holdings[read.holding];
    if (holding.array != array.array || (first >= 0 && read.interval != first)) continue;
    first = read.interval;
    elements.push_back(holding.element);
  }
  std::ranges::sort(elements);
  return elements;
}

/// A flat tile has as many cells in a row as come from one row of its source.
Count row_of_flat_tile(const BlockFlow& flow, const FlowArray& tile, const Launch& launch) {
  std::map<Count, std::pair<std::size_t, Count>> rows;
  for (const Holding& holding : flow.trace.holdings) {
    if (holding.array != tile.array || rows.contains(holding.element)) continue;
    const std::vector<HoldingId> sources = flow.sources_of(holding.made_of);
    if (sources.size() != 1) continue;
    const Holding& source = flow.trace.holdings[sources.front()];
    const Shape& shape = flow.arrays[flow.place_of(source.array)].shape;
    if (shape.rank > 1) rows[holding.element] = {source.array, source.element / shape.size.x};
  }
  const auto next = std::ranges::find_if(rows, [&](const auto& each) { return each.second != rows.begin()->second; });
  const Count length = next == rows.end() ? 0 : next->first - rows.begin()->first;
  return length > 1 ? length : launch.block.size.y > 1 ? launch.block.size.x : 0;
}

void find_shapes(BlockFlow& flow, const Launch& launch) {
  const bool has_rows = launch.data.rank > 1 || launch.block.size.rank() > 1 || launch.grid.size.rank() > 1;
  for (FlowArray& each : flow.arrays) {
    const Array& array = launch.arrays[each.array];
    if (!has_rows || each.use == Use::shared || array.channels > 0 || (array.shape.rank > 1 && !array.guessed))
      continue;
    const Count pitch = pitch_of(first_part_of(flow, each)).value_or(0);
    if (pitch > 1 && array.shape.rank < 3 && array.elements() % pitch == 0)
      each.shape = {{pitch, array.elements() / pitch}, 2};
  }
  for (FlowArray& each : flow.arrays) {
    const Count row =
        each.use == Use::shared && each.shape.rank == 1 && has_rows ? row_of_flat_tile(flow, each, launch) : 0;
    if (row > 0) each.shape = {{row, ceil_div(each.shape.size.x, row)}, 2};
  }
}

/// A matrix product reads whole rows of one input and whole columns of another, and those cross at its results.
void find_product(BlockFlow& flow) {
  const auto result = std::ranges::find(flow.arrays, Use::output, &FlowArray::use);
  if (result == flow.arrays.end() || result->shape.rank != 2) return;
  const ArrayRegion own = region_around(result->stored, result->shape);
  const auto crosses = [&](const FlowArray& each, int along) {
    if (each.use != Use::input || each.shape.rank != 2 || each.loaded.empty()) return false;
    const ArrayRegion band = region_around(each.loaded, each.shape);
    const int across = 1 - along;
    return band.size[along] == each.shape.size[along] && band.first[across] == own.first[across] &&
           band.size[across] == own.size[across] && each.shape.size[across] == result->shape.size[across];
  };
  for (std::size_t left = 0; left < flow.arrays.size() && !flow.product; ++left) {
    for (std::size_t right = 0; right < flow.arrays.size(); ++right) {
      if (left != right && crosses(flow.arrays[left], 0) && crosses(flow.arrays[right], 1) &&
          flow.arrays[left].shape.size.x == flow.arrays[right].shape.size.y)
        flow.product = {left, right, static_cast<std::size_t>(result - flow.arrays.begin())};
    }
  }
}

/// An input may be a little larger than the output, with the output's place in its middle.
std::vector<Count> halo_of(const FlowArray& input, const FlowArray& output) {
  if (input.loaded.empty() || input.shape.rank != output.shape.rank) return {};
  const ArrayRegion read = region_around(input.loaded, input.shape);
  ArrayRegion own = region_around(output.stored, output.shape);
  for (int axis = 0; axis < axes; ++axis) {
    const Count margin = input.shape.size[axis] - output.shape.size[axis];
    own.first[axis] += margin / 2;
    const Count before = own.first[axis] - read.first[axis];
    const Count after = read.size[axis] - own.size[axis] - before;
    const Count widest = std::max<Count>(own.size[axis], 8);
    // A thread that goes along a whole row or column has no halo there.
    if (read.size[axis] == input.shape.size[axis] && 2 * own.size[axis] < read.size[axis] &&
        output.shape.size[axis] > own.size[axis] && (before == 0 || after == 0))
      return {};
    if (margin < 0 || margin % 2 != 0 || margin > before + after || before < 0 || after < 0 || before > widest ||
        after > widest)
      return {};
  }
  if (output.stored.size() < 2) return {};
  std::vector<Count> halo;
  std::ranges::copy_if(input.loaded, std::back_inserter(halo), [&](Count element) {
    const Dim3 at = input.shape.size.position(element);
    return !own.size.contains({at.x - own.first.x, at.y - own.first.y, at.z - own.first.z});
  });
  return halo;
}

}  // namespace

ArrayRegion region_around(std::span<const Count> elements, const Shape& shape) {
  Dim3 low = shape.size.position(elements.front());
  Dim3 high = low;
  for (const Count element : elements) {
    const Dim3 at = shape.size.position(element);
    for (int axis = 0; axis < axes; ++axis) {
      low[axis] = std::min(low[axis], at[axis]);
      high[axis] = std::max(high[axis], at[axis]);
    }
  }
  return {low, {high.x - low.x + 1, high.y - low.y + 1, high.z - low.z + 1}};
}

void find_regions(BlockFlow& flow, const Launch& launch) {
  find_shapes(flow, launch);
  find_product(flow);
  const auto output = std::ranges::find(flow.arrays, Use::output, &FlowArray::use);
  if (flow.product || output == flow.arrays.end()) return;
  for (FlowArray& each : flow.arrays) {
    const Array& array = launch.arrays[each.array];
    // A filter is small and read whole, which does not make its edge a halo.
    const bool is_read_whole = std::ssize(each.loaded) == array.elements();
    if (array.space == record::Space::global && !is_read_whole) each.halo = halo_of(each, *output);
  }
}

}  // namespace gridscope
