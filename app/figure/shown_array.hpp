// An array as cells.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "app/analysis/counts.hpp"
#include "app/figure/plane/plane.hpp"
#include "app/scene/view.hpp"
#include "app/trace/trace.hpp"

namespace gridscope {

/// An element of a shared or constant array is numbered `block * block_item_stride + element`.
inline constexpr Count block_item_stride = Count{1} << 20;

/// What one block made of an element of a shared or constant array.
struct BlockElement {
  CellCode code = cell::unwritten;
  /// The first thread to write it, or else to read it.
  std::optional<Count> owner;
  std::optional<std::uint64_t> bits;
};

struct ShownArray {
  /// A position in the launch's arrays.
  std::size_t array = 0;
  /// What its items are called: empty for the main array.
  std::string item_name;
  bool read = false;
  /// The strongest kind of write that was made or tried; `none` for an input.
  record::Access write = record::Access::none;
  /// The elements, then the places past the end that threads tried to reach.
  Count places = 0;
  /// Its own shape, or a long vector's in lines.
  Shape shape;
  /// Empty where the picture draws the array only as a strip.
  Plane plane;
  /// For a global array, the codes of each `chunk_places` places together, and of all.
  std::vector<CellCode> chunks;
  Count chunk_places = 1;
  CellCode kinds = 0;
  /// For a shared or constant array, the block that it is shown for, and each place.
  std::optional<Count> block;
  std::vector<BlockElement> elements;

  bool is_input() const { return write == record::Access::none && read; }
  Count first_item() const { return block.value_or(0) * block_item_stride; }
  Item item(Count element) const { return {Item::Kind::element, first_item() + element, item_name}; }
  /// "read", "written", "read and written" or "atomic".
  std::string_view role() const;
};

ShownArray show_global_array(const Trace& trace, const Counts& counts, std::size_t array, bool with_plane,
                             const std::stop_token& stop);

/// From the codes of a shared or constant array's elements. Sets the shape.
Plane plane_of_elements(const Launch& launch, ShownArray& shown);

/// The bits of all these places.
CellCode code_of(const Trace& trace, const ShownArray& shown, const Range& places);
/// After the launch. Empty where it is not one number, or is not known.
std::string value_of(const Trace& trace, const ShownArray& shown, Count element);
std::optional<Count> owner_of(const Trace& trace, const ShownArray& shown, Count element);

}  // namespace gridscope
