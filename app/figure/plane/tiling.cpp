#include "app/figure/plane/tiling.hpp"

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

}  // namespace gridscope
