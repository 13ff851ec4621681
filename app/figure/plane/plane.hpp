#pragma once

#include <functional>
#include <span>
#include <stop_token>
#include <vector>

#include "app/figure/plane/lattice.hpp"
#include "app/figure/plane/ruler.hpp"
#include "app/figure/plane/tiling.hpp"

namespace gridscope {

/// A plane is threads or elements set out flat. It stores no code for each cell. A close view is drawn from the record,
/// and a far one from merged copies, each half as fine as the last. So a view's cost depends only on its bins.
class Plane {
 public:
  /// A source adds all the cells that the lattice covers. Several threads may call it at once.
  using Source = std::function<void(Lattice&)>;

  Plane() = default;
  Plane(const Tiling& how, Source source, const std::stop_token& stop = {});

  Tiling tiling;

  CellCode at(const Spot& spot) const { return gather({{spot.x, spot.x + 1}}, {{spot.y, spot.y + 1}}).front(); }
  /// Returns the bits of all cells together.
  CellCode kinds() const;
  /// Returns the bits of all cells in each pair of bins, row by row. The bins must be consecutive. Nothing is sampled.
  /// In a far view of a large plane a bin may also get its neighbour's bits, but never across a gap between blocks or
  /// slices that is a bin wide.
  std::vector<CellCode> gather(const std::vector<Range>& columns, const std::vector<Range>& rows) const;

 private:
  /// This is a copy of the plane in parts. No part holds some of one block or slice and some of another.
  struct Merged {
    std::array<std::vector<Range>, 2> parts;
    std::vector<CellCode> codes;

    /// Returns the parts that these cells are in.
    std::vector<Range> parts_of(int axis, const std::vector<Range>& bins) const;
    std::vector<CellCode> gather(const std::vector<Range>& columns, const std::vector<Range>& rows) const;
  };

  std::vector<CellCode> from_source(const std::vector<Range>& columns, const std::vector<Range>& rows,
                                    const std::stop_token& stop) const;

  Source source_;
  /// The finest copy comes first.
  std::vector<Merged> merged_;
};

CellCode combined(std::span<const CellCode> codes);

}  // namespace gridscope
