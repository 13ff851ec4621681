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

/// Returns the thread whose recorded global index is `index`. Among threads without detail, it assumes the one whose
/// number is `index`.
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

/// Going to an index past the end of the main array selects the thread that has that index.
Item element_named(const FigureData& figure_data, std::string_view name, Count index) {
  const Launch& launch = figure_data.launch();
  const std::optional<std::size_t> number = launch.array_named(name);
  if (!number || !launch.arrays[*number].users) {
    std::vector<std::string> names;
    for (const Array& array : launch.arrays) {
      if (array.users) names.push_back(array.name);
    }
    throw Error("There is no array named '{}'. The kernel has {}.", name, names.empty() ? "no arrays" : listed(names));
  }
  if (number == figure_data.report.counts.main_array) return item_with_index(figure_data, index);
  const Array& array = launch.arrays[*number];
  if (index >= array.elements())
    throw Error("There is no {}[{}]: {} has {}.", name, index, name, counted(array.elements(), "element"));
  Item item{Item::Kind::element, index, array.name};
  if (!figure_data.location_of(item)) throw Error("The picture does not show {}, because no thread uses it.", name);
  return item;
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
    return open == 0 ? item_with_index(figure_data, index)
                     : element_named(figure_data, trimmed(text.substr(0, open)), index);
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
