#include "app/figure/go_to.hpp"

#include "app/base/error.hpp"
#include "app/base/words.hpp"
#include "app/scene/sizes.hpp"

namespace gridscope {
namespace {

Dim3 position_in(const Shape& shape, std::string_view text, std::string_view noun) {
  const Shape typed = parse_shape(text);
  Dim3 position{0, 0, 0};
  for (int axis = 0; axis < typed.rank; ++axis) position[axis] = typed.size[axis];
  if (shape.size.contains(position)) return position;
  throw Error("There is no {} {}: the last is {}.", noun, position_text(position, typed.rank),
              position_text(shape.size.position(shape.size.volume() - 1), shape.rank));
}

/// The thread whose recorded global index is `index`. In a large launch only the likeliest is tried: that of that
/// number.
std::optional<Count> thread_with_index(const FigureData& figure_data, Count index) {
  const Launch& launch = figure_data.launch();
  if (!launch.global_index) return std::nullopt;
  for (const auto& detail : figure_data.trace.details) {
    for (Count place = 0; place < detail->headers.size(); ++place) {
      if (detail->at(place).value_of(*launch.global_index) == index) return detail->thread_at(place);
    }
  }
  const bool unseen = launch.data.rank == 1 && index < launch.threads() && !figure_data.trace.detail_of(index);
  return unseen ? std::optional(index) : std::nullopt;
}

Item item_with_index(const FigureData& figure_data, Count index) {
  const Array* array = figure_data.main_array();
  const std::optional<std::size_t> main = figure_data.report.counts.main_array;
  if (main && (index < array->elements() || figure_data.trace.mark_of(*main, index) != 0))
    return {Item::Kind::element, index};
  if (const std::optional<Count> thread = thread_with_index(figure_data, index)) return {Item::Kind::thread, *thread};
  throw Error("The index {} is past the data's {}, and no thread was seen to have it.", grouped(index),
              counted(figure_data.launch().data.size.volume(), "element"));
}

}  // namespace

Item item_named(const FigureData& figure_data, std::string_view text) {
  const Launch& launch = figure_data.launch();
  if (const std::size_t colon = text.find(':'); colon != std::string_view::npos) {
    const Dim3 block = position_in(launch.grid, text.substr(0, colon), "block");
    return {Item::Kind::thread,
            launch.thread_number(block, position_in(launch.block, text.substr(colon + 1), "thread"))};
  }
  text = trimmed(text);
  if (const std::size_t open = text.find('['); open != std::string_view::npos && text.ends_with(']')) {
    const Count index = parse_count(text.substr(open + 1, text.size() - open - 2));
    const std::optional<std::size_t> array = launch.array_named(trimmed(text.substr(0, open)));
    if (!array || array == figure_data.report.counts.main_array) return item_with_index(figure_data, index);
    const Item item{Item::Kind::element, index, launch.arrays[*array].name};
    if (index < launch.arrays[*array].elements() && figure_data.location_of(item)) return item;
    throw Error("The picture has no {}.", text);
  }
  if (launch.data.rank == 1 || text.find(',') == std::string_view::npos)
    return item_with_index(figure_data, parse_count(text));
  const Tiling& threads = figure_data.planes->threads.tiling;
  const Shape typed = parse_shape(text);
  const Dim3 place{typed.size.x, typed.size.y, typed.rank == 3 ? typed.size.z : 0};
  if (index_follows_position(figure_data) && threads.size().contains(place))
    return {Item::Kind::thread, threads.number_at(place)};
  return item_with_index(figure_data, launch.data.size.number(position_in(launch.data, text, "element")));
}

}  // namespace gridscope
