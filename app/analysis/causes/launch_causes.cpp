#include <fmt/format.h>

#include <algorithm>

#include "app/analysis/causes/causes.hpp"
#include "app/base/words.hpp"

namespace gridscope {
namespace {

Change round_up(const Launch& launch) {
  return {"Round the grid up",
          [rank = std::max(launch.grid.rank, launch.data.rank)](Scene& scene) { scene.grid = {.rank = rank}; }};
}

const Array* array_of(const CheckInput& input, const Finding& finding) {
  const std::optional<std::size_t> array = input.launch().array_named(finding.array);
  return array ? &input.launch().arrays[*array] : nullptr;
}

}  // namespace

bool grid_axes_swapped(const CheckInput& input, Finding& finding) {
  const Launch& launch = input.launch();
  const auto [grid, block, data] = std::tuple(launch.grid.size, launch.block.size, launch.data.size);
  const auto sized_from = [&](int axis, int other) {
    return grid[axis] == ceil_div(data[other], block[axis]) || grid[axis] == ceil_div(data[other], block[other]);
  };
  const bool covers = grid.x * block.x >= data.x && grid.y * block.y >= data.y;
  if (launch.data.rank < 2 || data.x == data.y || covers || !sized_from(0, 1) || !sized_from(1, 0)) return false;
  finding.cause = fmt::format("The grid's x and y are swapped: it is {} × {}, and the data needs {} × {}.", grid.x,
                              grid.y, ceil_div(data.x, block.x), ceil_div(data.y, block.y));
  finding.remedies = {round_up(launch)};
  return true;
}

bool grid_too_small(const CheckInput& input, Finding& finding) {
  const Launch& launch = input.launch();
  const bool flat = launch.data.rank == 1;
  for (int axis = 0; axis < launch.data.rank; ++axis) {
    const Count blocks = flat ? launch.blocks() : launch.grid.size[axis];
    const Count threads = flat ? launch.block_size() : launch.block.size[axis];
    const Count size = launch.data.size[axis];
    // Where a thread does several elements, few threads prove nothing.
    const std::size_t array = launch.array_named(finding.array).value_or(0);
    const ArrayCounts& counts = input.counts.arrays[array];
    const bool one_each = counts.written.count == input.counts.threads(is_active).count;
    if (blocks * threads >= size || !one_each || launch.arrays[array].elements() != launch.data.size.volume()) continue;
    const std::string along = flat ? "" : fmt::format(" along {}", axis_name(axis));
    finding.cause = blocks == size / threads
                        ? fmt::format("The grid is rounded down{}: {} / {} gives {}, and it takes {}.", along, size,
                                      threads, counted(blocks, "block"), blocks + 1)
                        : fmt::format("The grid is too small{}: {} of {} {} only {} of {}.", along,
                                      counted(blocks, "block"), counted(threads, "thread"),
                                      agreeing(blocks, "reaches", "reach"), grouped(blocks * threads), grouped(size));
    finding.remedies = {round_up(launch)};
    return true;
  }
  return false;
}

bool grid_from_bytes(const CheckInput& input, Finding& finding) {
  const Launch& launch = input.launch();
  const auto sized_from = [&](const Array& array) {
    return array.space == record::Space::global && array.element.bytes > 1 && array.elements() > launch.block_size() &&
           launch.blocks() == ceil_div(array.bytes(), launch.block_size());
  };
  const auto array = std::ranges::find_if(launch.arrays, sized_from);
  if (array == launch.arrays.end()) return false;
  finding.cause = fmt::format("The grid fits the {} of {}, and not its {}.", counted(array->bytes(), "byte"),
                              array->name, counted(array->elements(), "element"));
  finding.remedies = {{"Size the grid from the elements", round_up(launch).apply}};
  return true;
}

bool bytes_as_length(const CheckInput& input, Finding& finding) {
  const Array* array = array_of(input, finding);
  if (array == nullptr || array->element.bytes == 1) return false;
  for (const Bound& bound : input.program().bounds) {
    if (!bound.parameter || argument_of(input, *bound.parameter) != array->bytes()) continue;
    const std::string name = input.program().parameters[*bound.parameter].name;
    const std::string elements = std::to_string(array->elements());
    finding.cause = fmt::format("{} is {}, the size of {} in bytes. The check needs its {}.", name, array->bytes(),
                                array->name, counted(array->elements(), "element"));
    const bool follows = array->elements() == input.launch().data.size.volume();
    const std::string title = fmt::format("Pass {} as {}", elements, name);
    if (follows) finding.remedies.emplace_back(title, [name](Scene& scene) { scene.scalars.erase(name); });
    finding.remedies.emplace_back(title, [name, elements](Scene& scene) { scene.scalars[name] = elements; });
    return true;
  }
  return false;
}

bool too_few_shared_bytes(const CheckInput& input, Finding& finding) {
  const Array* array = array_of(input, finding);
  if (array == nullptr) return false;
  const auto& symbols = input.program().code.symbols;
  const auto symbol = std::ranges::find(symbols, array->region, &Symbol::region);
  const record::Fault& fault = input.trace.summary->faults[array->region];
  if (symbol == symbols.end() || symbol->bytes != 0 || array->element_at(~fault.lowest_address_inverted) < 0)
    return false;
  const Count elements = array->element_at(fault.highest_address) + 1;
  const Count needed = elements * array->element.bytes;
  const Count given = input.launch().shared_bytes;
  if (given != 0 && given != elements) return false;
  finding.cause =
      given == 0
          ? fmt::format("{} is extern __shared__, and the launch's third argument gives it no bytes.", array->name)
          : fmt::format("The launch's third argument is {}, a count of elements. It must be in bytes.", given);
  const std::string title = fmt::format("Give it {}", counted(needed, "byte"));
  if (elements == input.launch().block_size())
    finding.remedies.emplace_back(title, [](Scene& scene) { scene.shared_bytes.reset(); });
  finding.remedies.emplace_back(title, [needed](Scene& scene) { scene.shared_bytes = needed; });
  return true;
}

bool pointer_to_host(const CheckInput& input, Finding& finding) {
  if (finding.array.empty()) return false;
  const auto is_freed = [&](const auto& entry) { return entry.second.name == finding.array && entry.second.freed; };
  if (std::ranges::any_of(input.launch().stray_pointers, is_freed)) {
    finding.cause = fmt::format("{} was freed before the launch.", finding.array);
    return true;
  }
  finding.cause =
      fmt::format("{} points to host memory. A kernel needs a copy in memory from cudaMalloc.", finding.array);
  finding.remedies = {{"Pass device memory", [](Scene& scene) {
                         std::erase_if(scene.fills, [](const auto& fill) { return fill.second == host_memory; });
                       }}};
  return true;
}

}  // namespace gridscope
