#pragma once

// Threads or elements set out flat, with a code for each.

#include <functional>
#include <span>
#include <stop_token>
#include <vector>

#include "app/figure/plane/lattice.hpp"
#include "app/figure/plane/ruler.hpp"
#include "app/figure/plane/tiling.hpp"

namespace gridscope {

/// It keeps no code for each cell. A close view is drawn from the record, and a far one from merged copies of the
/// plane, each half as fine as the last, so a view costs what its bins cost whatever the size of the launch.
class Plane {
 public:
  /// Adds all the cells that the lattice covers. Several threads may call it at once.
  using Source = std::function<void(Lattice&)>;

  Plane() = default;
  Plane(const Tiling& how, Source source, const std::stop_token& stop = {});

  Tiling tiling;

  CellCode at(const Spot& spot) const { return gather({{spot.x, spot.x + 1}}, {{spot.y, spot.y + 1}}).front(); }
  /// Of all cells together.
  CellCode kinds() const;
  /// For each pair of bins, row by row, the bits of all its cells. Nothing is sampled. In a far view of a large plane a
  /// bin may also have those of the next along, but never across a gap between blocks or slices that is a bin wide.
  /// The bins must be consecutive.
  std::vector<CellCode> gather(const std::vector<Range>& columns, const std::vector<Range>& rows) const;

 private:
  /// The plane in parts, which never hold some of one block or slice and some of another.
  struct Merged {
    std::array<std::vector<Range>, 2> parts;
    std::vector<CellCode> codes;

    /// The parts that these cells are in.
    std::vector<Range> parts_of(int axis, const std::vector<Range>& bins) const;
    std::vector<CellCode> gather(const std::vector<Range>& columns, const std::vector<Range>& rows) const;
  };

  std::vector<CellCode> from_source(const std::vector<Range>& columns, const std::vector<Range>& rows,
                                    const std::stop_token& stop) const;

  Source source_;
  /// The finest first.
  std::vector<Merged> merged_;
};

CellCode combined(std::span<const CellCode> codes);

}  // namespace gridscope
