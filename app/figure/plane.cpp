#include "app/figure/plane.hpp"

namespace gridscope {

Dim3 Tiling::position_of(Count number) const {
  const Dim3 outer = tiles.position(number / tile.volume());
  const Dim3 inner = tile.position(number % tile.volume());
  return {outer.x * tile.x + inner.x, outer.y * tile.y + inner.y, outer.z * tile.z + inner.z};
}

Count Tiling::number_at(const Dim3& position) const {
  return tiles.number({position.x / tile.x, position.y / tile.y, position.z / tile.z}) * tile.volume() +
         tile.number({position.x % tile.x, position.y % tile.y, position.z % tile.z});
}

Spot Tiling::spot_of(const Dim3& position) const {
  return {position.z % slices_across * size().x + position.x, position.z / slices_across * size().y + position.y};
}

std::optional<Count> Tiling::number_at(const Spot& spot) const {
  if (spot.x < 0 || spot.x >= width() || spot.y < 0 || spot.y >= height()) return std::nullopt;
  const Dim3 whole = size();
  const Dim3 position{spot.x % whole.x, spot.y % whole.y, spot.y / whole.y * slices_across + spot.x / whole.x};
  const Count number = number_at(position);
  return position.z < whole.z && number < count ? std::optional(number) : std::nullopt;
}

CellCode combined(std::span<const CellCode> codes) {
  CellCode all = 0;
  for (const CellCode code : codes) all |= code;
  return all;
}

std::vector<CellCode> Plane::gather(const std::vector<Bin>& columns, const std::vector<Bin>& rows) const {
  std::vector<CellCode> gathered;
  if (columns.empty()) return gathered;
  gathered.reserve(columns.size() * rows.size());
  const Count first = columns.front().begin;
  const Count length = columns.back().end - first;
  const Count stride = tiling.width();
  // Rows are merged first, as that goes at the speed of memory.
  std::vector<CellCode> merged;
  for (const Bin& row : rows) {
    const CellCode* source = at({first, row.begin});
    if (row.end - row.begin > 1) {
      merged.assign(source, source + length);
      CellCode* const into = merged.data();
      for (Count y = row.begin + 1; y < row.end; ++y) {
        source += stride;
        for (Count x = 0; x < length; ++x) into[x] |= source[x];
      }
      source = into;
    }
    for (const Bin& column : columns)
      gathered.push_back(combined({source + column.begin - first, source + column.end - first}));
  }
  return gathered;
}

}  // namespace gridscope
