// These functions turn an array into cells.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "app/analysis/counts.hpp"
#include "app/analysis/report.hpp"
#include "app/figure/plane/plane.hpp"
#include "app/scene/view.hpp"
#include "app/trace/trace.hpp"

namespace gridscope {

/// An element of a shared or constant array is numbered `block * block_item_stride + element`.
inline constexpr Count block_item_stride = Count{1} << 20;

/// This is what one block did to an element of a shared or constant array.
struct BlockElement {
  CellCode code = cell::unwritten;
  /// The owner is the first thread that writes the element, or else the first that reads it.
  std::optional<Count> owner;
  std::optional<std::uint64_t> bits;
};

struct ShownArray {
  /// This is the array's position in `Launch::arrays`.
  std::size_t array = 0;
  /// The array's items have this name, which is empty for the main array.
  std::string item_name;
  bool read = false;
  /// This is the strongest kind of write that was made or tried. It is `none` for an input.
  record::Access write = record::Access::none;
  /// The places are the elements, and then the positions past the end that threads tried to reach.
  Count places = 0;
  /// The array keeps its own shape, but a long vector is wrapped into lines.
  Shape shape;
  /// The plane is empty if the picture draws the array only as a strip.
  Plane plane;
  /// A global array has a code for every `chunk_places` places together, and `kinds` for all places together.
  std::vector<CellCode> chunks;
  Count chunk_places = 1;
  CellCode kinds = 0;
  /// These elements of a global array are read without a value, or get one that is made from such a value.
  Ranges unset;
  /// A shared or constant array is shown for one block, and has an entry for each place.
  std::optional<Count> block;
  std::vector<BlockElement> elements;

  bool is_input() const { return write == record::Access::none && read; }
  Count first_item() const { return block.value_or(0) * block_item_stride; }
  Item item(Count element) const { return {Item::Kind::element, first_item() + element, item_name}; }
  /// Returns "read", "written", "read and written" or "atomic".
  std::string_view role() const;
};

enum class ArrayForm : std::uint8_t { strip, plane };
ShownArray show_global_array(const Trace& trace, const Report& report, std::size_t array, ArrayForm form,
                             const std::stop_token& stop);

/// Makes the plane of a shared or constant array from its elements, and sets `shown.shape`.
Plane plane_of_elements(const Launch& launch, ShownArray& shown);

/// Returns the bits of all these places.
CellCode code_of(const Trace& trace, const ShownArray& shown, const Range& places);
/// Returns the element's value after the launch, or "" if it is not one number or is not known.
std::string value_of(const Trace& trace, const ShownArray& shown, Count element);
std::optional<Count> owner_of(const Trace& trace, const ShownArray& shown, Count element);

}  // namespace gridscope
