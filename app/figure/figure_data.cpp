#include "app/figure/figure_data.hpp"

#include <algorithm>
#include <functional>

namespace gridscope {
namespace {

using record::Space;

Drawing drawing_for(const Trace& trace, const Report& report, const std::vector<std::size_t>& globals) {
  constexpr Count most_rows = 4;
  const Launch& launch = *trace.launch;
  Count arrays = std::ssize(globals);
  bool shaped = false;
  bool sparse = false;
  for (std::size_t i = 0; i < launch.arrays.size(); ++i) {
    const Array& array = launch.arrays[i];
    if (!array.users || (array.space == Space::global && std::ranges::count(globals, i) == 0)) continue;
    arrays += array.space == Space::global ? 0 : 1;
    shaped = shaped || array.shape.rank > 1;
    sparse =
        sparse || (array.is_sparse() && array.elements() > 4 * std::max(launch.threads(), launch.data.size.volume()));
  }
  if (arrays == 0 && !trace.summary->printed.empty()) return Drawing::lines;
  // A sparse array's plane would be almost empty, while a strip folds the empty part away.
  if (sparse) return Drawing::flow;
  if (launch.data.rank == 3) return Drawing::volume;
  if (launch.data.rank == 2)
    return arrays > 1 || (arrays == 1 && (!shaped || globals.empty())) ? Drawing::several_arrays : Drawing::image;
  if (shaped) return Drawing::several_arrays;
  return report.one_to_one && arrays <= most_rows ? Drawing::arrows : Drawing::flow;
}

}  // namespace

const Array* FigureData::main_array() const {
  return report.counts.main_array ? &launch().arrays[*report.counts.main_array] : nullptr;
}

const ShownArray* FigureData::main_shown() const {
  const auto found = std::ranges::find(planes->arrays, "", &ShownArray::item_name);
  return found == planes->arrays.end() ? nullptr : &*found;
}

std::shared_ptr<const BlockMemory> FigureData::memory_of(Count block) const {
  if (!last_memory || last_memory->block != block)
    last_memory = std::make_shared<const BlockMemory>(block_memory(trace, report.race_check, block));
  return last_memory;
}

std::vector<const ShownArray*> FigureData::arrays_with(const BlockMemory& memory) const {
  std::vector<const ShownArray*> all;
  for (const auto* arrays : {&planes->arrays, &memory.arrays}) {
    for (const ShownArray& shown : *arrays) all.push_back(&shown);
  }
  std::ranges::stable_sort(all, {}, [&](const ShownArray* shown) {
    return launch().arrays[shown->array].space == Space::shared ? 1 : shown->is_input() ? 0 : 2;
  });
  return all;
}

std::vector<Touch> FigureData::targets_of(Count thread) const {
  const std::optional<ThreadDetail> detail = trace.detail_of(thread);
  if (!detail || !report.counts.main_array) return {};
  std::vector<Touch> touches = trace.touches(*detail, report.counts.main_array);
  if (std::ranges::any_of(touches, &Touch::writes)) std::erase_if(touches, std::not_fn(&Touch::writes));
  return touches;
}

Item FigureData::item_of(Count thread, const Touch& touch) const {
  const Array& array = launch().arrays[touch.array];
  const Count first = array.space == Space::global ? 0 : launch().block_of(thread) * block_item_stride;
  return {Item::Kind::element, first + touch.element, touch.array == report.counts.main_array ? "" : array.name};
}

std::optional<Location> FigureData::location_of(const Item& item) const {
  const std::optional<std::size_t> array =
      item.array.empty() ? report.counts.main_array : launch().array_named(item.array);
  if (item.kind != Item::Kind::element || !array || item.number < 0) return std::nullopt;
  if (launch().arrays[*array].space != Space::global) {
    const bool exists = item.number / block_item_stride < launch().blocks();
    return exists ? std::optional(Location{*array, item.number % block_item_stride}) : std::nullopt;
  }
  const auto shown = std::ranges::find(planes->arrays, *array, &ShownArray::array);
  return shown != planes->arrays.end() && item.number < shown->places ? std::optional(Location{*array, item.number})
                                                                      : std::nullopt;
}

std::vector<Visitor> FigureData::visitors_of(const Item& item) const {
  constexpr std::size_t most_remembered = 3;
  const std::optional<Location> location = location_of(item);
  if (!location) return {};
  const auto known = std::ranges::find(last_visitors, item, [](const auto& entry) { return entry.first; });
  if (known != last_visitors.end()) return known->second;
  const bool global = launch().arrays[location->array].space == Space::global;
  if (last_visitors.size() == most_remembered) last_visitors.erase(last_visitors.begin());
  return last_visitors
      .emplace_back(item,
                    trace.visitors_in_detail(location->array, location->element,
                                             global ? std::nullopt : std::optional(item.number / block_item_stride)))
      .second;
}

Planes make_planes(const Trace& trace, const Report& report, const std::stop_token& stop) {
  const Counts& counts = report.counts;
  std::vector<std::size_t> globals;
  for (std::size_t i = 0; i < counts.arrays.size(); ++i) {
    const Array& array = trace.launch->arrays[i];
    const bool used = counts.arrays[i].touched() || trace.summary->faults[array.region].threads > 0;
    if (array.space == Space::global && array.users && (used || i == counts.main_array)) globals.push_back(i);
  }
  Planes planes{.drawing = drawing_for(trace, report, globals),
                .threads = thread_plane(trace, Colouring::by_block, stop),
                .images = images_of(trace, stop)};
  planes.kinds = planes.threads.kinds();
  for (const std::size_t array : globals) {
    const bool in_rows = planes.drawing == Drawing::arrows || planes.drawing == Drawing::flow;
    const ArrayForm form = in_rows ? ArrayForm::strip : ArrayForm::plane;
    planes.kinds |= planes.arrays.emplace_back(show_global_array(trace, report, array, form, stop)).kinds;
  }
  return planes;
}

bool index_follows_position(const FigureData& figure_data) {
  const Launch& launch = figure_data.launch();
  if (launch.data.rank == 1 || std::ssize(launch.index) < launch.data.rank) return false;
  const Count last = launch.threads() - 1;
  for (const Count thread : {Count{0}, launch.block_size() - 1, last + 1 - launch.block_size(), last}) {
    const std::optional<ThreadDetail> detail = figure_data.trace.detail_of(thread);
    const Dim3 position = figure_data.planes->threads.tiling.position_of(thread);
    for (int axis = 0; axis < launch.data.rank; ++axis) {
      if (!detail || detail->value_of(launch.index[axis].variable) != position[axis]) return false;
    }
  }
  return true;
}

}  // namespace gridscope
