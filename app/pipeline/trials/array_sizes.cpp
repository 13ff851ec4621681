#include "app/pipeline/trials/array_sizes.hpp"

#include <fmt/ranges.h>

#include "app/launch/arguments.hpp"
#include "app/launch/guess/usual_values.hpp"
#include "app/scene/edit/edits.hpp"
#include "app/scene/grid_formulas.hpp"
#include "app/scene/sizes.hpp"

namespace gridscope {
namespace {

/// A factor has its value in each of the two runs.
struct Factor {
  enum class Kind : std::uint8_t { axis, scalar, blocks };
  Kind kind;
  std::string text;
  std::array<Count, 2> values;
  /// The kernel multiplies a thread's place by it.
  bool is_row = false;
};

struct Product {
  Count coefficient = 1;
  std::vector<const Factor*> factors;

  bool has_only(Factor::Kind kind) const {
    return std::ranges::all_of(factors, [&](const Factor* each) { return each->kind == kind; });
  }
  /// The plainest product is the likeliest.
  auto complexity() const {
    return std::tuple(coefficient, factors.size(), std::ranges::adjacent_find(factors) != factors.end());
  }
};

/// Returns one more than the highest element that a thread reached or tried to.
Count extent_of(const LaunchRun& run, std::size_t position) {
  const Array& array = run.trace.launch->arrays[position];
  const record::Fault& fault = run.trace.summary->faults[array.region];
  Count extent = fault.threads == 0 ? 0 : array.element_at(fault.highest_address) + 1;
  if (array.space != record::Space::global) return extent;
  run.trace.summary->arrays[position].marks.for_each_kind(
      {0, array.elements()}, [&](record::Mark mark, const Range& places) {
        if (record::was_written(mark) || (mark & record::was_read) != 0) extent = std::max(extent, places.end);
      });
  return extent;
}

/// The last element of each group may go unused, as with `a[2 * i]`.
std::optional<Count> coefficient_for(const Product& product, const std::array<Count, 2>& extents) {
  constexpr Count most_for_each_element = 64;
  std::array<Count, 2> values = {1, 1};
  for (const Factor* factor : product.factors) {
    for (const int run : {0, 1}) values[run] = saturating_product(values[run], factor->values[run]);
  }
  const Count coefficient = ceil_div(extents[0], values[0]);
  const bool is_loose = coefficient <= most_for_each_element && !product.has_only(Factor::Kind::blocks);
  const bool may_have_spare = is_loose && std::ranges::count(product.factors, Factor::Kind::blocks, &Factor::kind) == 0;
  const bool fits = std::ranges::all_of(std::array{0, 1}, [&](int run) {
    const Count unused = saturating_product(coefficient, values[run]) - extents[run];
    return unused == 0 || (may_have_spare && unused > 0 && unused < coefficient);
  });
  return fits && (is_loose || product.has_only(Factor::Kind::blocks)) ? std::optional(coefficient) : std::nullopt;
}

void find_product(Product product, std::span<const Factor> factors, const std::array<Count, 2>& extents,
                  std::optional<Product>& best) {
  constexpr std::size_t most_factors = 4;
  if (const std::optional<Count> coefficient = coefficient_for(product, extents)) {
    product.coefficient = *coefficient;
    if (!best || product.complexity() < best->complexity()) best = product;
  }
  for (std::size_t i = 0; i < factors.size() && product.factors.size() < most_factors; ++i) {
    Product longer = product;
    longer.factors.push_back(&factors[i]);
    find_product(std::move(longer), factors.subspan(i), extents, best);
  }
}

/// Two or three factors make a shape, with the length of a row first.
std::string text_of(Product product) {
  std::ranges::stable_partition(product.factors, &Factor::is_row);
  std::vector<std::string> parts;
  parts.reserve(product.factors.size());
  for (const Factor* factor : product.factors) parts.push_back(factor->text);
  if (parts.empty()) return std::to_string(product.coefficient);
  if (product.coefficient > 1) parts.front() = fmt::format("{}*{}", product.coefficient, parts.front());
  if (parts.size() == 1 || product.has_only(Factor::Kind::blocks)) return fmt::to_string(fmt::join(parts, "*"));
  const bool is_volume = parts.size() == axes && product.has_only(Factor::Kind::axis);
  return fmt::format("{},{}", parts.front(), fmt::join(std::span(parts).subspan(1), is_volume ? "," : "*"));
}

std::vector<Factor> factors_of(const Launch& first, const Launch& second, const Program& program, const Scene& scene) {
  constexpr std::size_t most = 9;
  std::vector<Factor> factors;
  factors.reserve(most);
  for (int axis = 0; axis < first.data.rank; ++axis) {
    factors.push_back({Factor::Kind::axis,
                       std::string(size_name(first.data.rank, axis)),
                       {first.data.size[axis], second.data.size[axis]},
                       axis == 0 && first.data.rank > 1});
  }
  for (int axis = 0; axis < first.grid.rank; ++axis)
    factors.push_back({Factor::Kind::blocks,
                       fmt::format("gridDim.{}", axis_name(axis)),
                       {first.grid.size[axis], second.grid.size[axis]}});
  for (std::size_t i = 0; i < program.parameters.size() && factors.size() < most; ++i) {
    const Parameter& parameter = program.parameters[i];
    const bool is_set = scene.scalars.contains(parameter.name) || scene.guesses.scalars.contains(parameter.name);
    if (parameter.element || !parameter.type.is_integer() || !is_set) continue;
    const auto value_in = [&](const Launch& launch) { return argument_value(launch, parameter); };
    const Factor factor{Factor::Kind::scalar,
                        "{" + parameter.name + "}",
                        {value_in(first), value_in(second)},
                        program.pitches.contains(i) || first.data.rank > 1};
    if (std::ranges::count(factors, factor.values, &Factor::values) == 0) factors.push_back(factor);
  }
  std::erase_if(factors, [](const Factor& factor) { return factor.values[0] < 2 || factor.values[1] < 2; });
  return factors;
}

/// Whole blocks leave no thread to spare, so that every access is one that the kernel means to make.
Scene probe_of(Scene scene, const Dim3& tile, int run, const Program& program, const Launch& launch) {
  constexpr std::array<Dim3, 2> blocks = {{{3, 2, 5}, {5, 3, 2}}};
  const auto is_square = [data = scene.data](int axis) {
    return data.rank > 1 && data.size.x == data.size.y && data.size[axis] == data.size.x;
  };
  const bool has_blocks = (program.parts_read & any_block_idx) != 0;
  const bool has_constant = std::ranges::count(program.bounds, scene.data.size.x, &Bound::constant) +
                                std::ranges::count(program.bounds, scene.data.size.x - 1, &Bound::constant) >
                            0;
  for (int axis = 0; axis < scene.data.rank && has_blocks && !has_constant; ++axis)
    scene.data.size[axis] =
        is_square(axis) ? std::max({tile.x, tile.y, tile.z}) * blocks[run].x : tile[axis] * blocks[run][axis];
  if (!has_blocks && run == 1 && size_parameter(program, launch, 0)) {
    for (int axis = 0; axis < scene.data.rank; ++axis) scene.data.size[axis] = ceil_div(scene.data.size[axis], 2);
  }
  if (is_numbers(scene.grid)) scene.grid = {.rank = scene.grid.rank};
  for (auto& [name, text] : scene.guesses.scalars) {
    if (const Count value = as_count(text).value_or(0); value > 1 && run == 1)
      text = std::to_string(value % 2 == 0 ? 2 * value : value + 4);
  }
  return scene;
}

/// An array is made shorter than the data only if the kernel uses all of it, and leaves no doubt that it means to.
bool may_shrink(const LaunchRun& run, std::size_t position, Count extent) {
  const ArrayCounts& counts = run.report.counts.arrays[position];
  const bool collides = counts.stored > 0 && counts.written_across_blocks.count > 0 && extent > 1;
  return (counts.untouched.count == 0 || counts.untouched.first >= extent) && !collides;
}

}  // namespace

ArraySizes array_sizes_of(const Scene& scene, const Dim3& tile, Trials& trials) {
  ArraySizes sizes;
  const std::optional<Plan> own = trials.plan(probe_of(scene, tile, 0, trials.program(), {.data = scene.data}));
  if (!own || own->refusal) return sizes;
  std::vector<LaunchRun> runs;
  for (const int run : {0, 1}) {
    std::optional<CheckedLaunch> checked = trials.run(probe_of(scene, tile, run, trials.program(), *own->launch));
    if (!checked || !checked->run || has(checked->findings, FindingKind::step_limit)) return sizes;
    runs.push_back(std::move(*checked->run));
  }
  const Launch& launch = *runs[0].trace.launch;
  const std::vector<Factor> factors = factors_of(launch, *runs[1].trace.launch, trials.program(), scene);
  for (std::size_t i = 0; i < launch.arrays.size(); ++i) {
    const Array& array = launch.arrays[i];
    const std::array extents = {extent_of(runs[0], i), extent_of(runs[1], i)};
    if (!array.guessed || extents[0] <= 0 || extents[1] <= 0 || scene.guesses.array_sizes.contains(array.name))
      continue;
    if (array.space == record::Space::shared) {
      const bool is_whole =
          extents[0] % launch.block_size() == 0 && extents[0] * array.element.bytes <= max_shared_bytes;
      if (is_whole)
        sizes.shared_bytes =
            fmt::format("{}*block.x*block.y*block.z", extents[0] / launch.block_size() * array.element.bytes);
      continue;
    }
    if (extents[0] == array.elements() && extents[1] == runs[1].trace.launch->arrays[i].elements()) continue;
    std::optional<Product> best;
    find_product({}, factors, extents, best);
    // With one size to go by, a number could be anything. So could one that is just the block's size.
    const bool is_arbitrary = best && best->factors.empty() && best->coefficient > 1 &&
                              (launch.data == runs[1].trace.launch->data || best->coefficient == launch.block_size());
    if (!best || is_arbitrary) {
      sizes.misfits.insert(array.name);
    } else if (extents[0] > array.elements() || may_shrink(runs[0], i, extents[0])) {
      sizes.products[array.name] = text_of(*best);
    }
  }
  return sizes;
}

}  // namespace gridscope
