#include "app/launch/guess/usual_values.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "app/base/words.hpp"

namespace gridscope {
namespace {

/// This number stands for all the elements, in place of an axis.
constexpr int total = axes;

std::optional<int> axis_named(std::string_view written) {
  std::string name = lower_case(written.substr(written.rfind('.') + 1));
  std::erase(name, '_');
  if (const std::size_t axis = std::string_view("xyz").find(name);
      written.find('.') != written.npos && name.size() == 1 && axis != name.npos)
    return static_cast<int>(axis);
  constexpr std::array<std::string_view, axes + 1> names = {
      " width cols columns nx w ncols numcols numcolumns dimx sizex ", " height rows ny h nrows numrows dimy sizey ",
      " depth nz d dimz sizez ", " n size len length count num numelements nelements nelem numel total arraysize "};
  for (const std::string_view prefix : {"image", "img", "matrix", "input"}) {
    if (name.starts_with(prefix)) name.erase(0, prefix.size());
  }
  if (name.starts_with("num") && written.size() > 2 && written[written.size() - 2] == '_') name = {'n', name.back()};
  for (int axis = 0; axis <= total; ++axis) {
    if (names[axis].find(fmt::format(" {} ", name)) != std::string_view::npos) return axis;
  }
  return std::nullopt;
}

Count size_along(int axis, const Shape& data) { return axis == total ? data.size.volume() : data.size[axis]; }

/// Returns the first axis whose index the kernel holds against the parameter.
std::optional<int> axis_bounded(const Program& program, const Launch& launch, std::size_t parameter) {
  for (const Bound& bound : program.bounds) {
    if (bound.parameter != parameter) continue;
    for (int axis = 0; axis < std::ssize(launch.index); ++axis) {
      if (bound.parts == program.variables[launch.index[axis].variable].computed_from)
        return launch.index.size() == 1 ? total : axis;
    }
    for (int axis = 0; axis < axes && launch.index.empty(); ++axis) {
      if (bound.parts == parts_along(axis)) return launch.data.rank == 1 ? total : axis;
    }
  }
  return std::nullopt;
}

}  // namespace

std::optional<Count> size_named(std::string_view name, const Shape& data) {
  const std::optional<int> axis = axis_named(name);
  return axis ? std::optional(size_along(*axis, data)) : std::nullopt;
}

std::vector<std::optional<Count>> usual_values(const Program& program, const Launch& launch) {
  const Shape& data = launch.data;
  const bool is_flat = (program.parts_read & ~parts_along(0)) == 0;
  std::vector<std::optional<Count>> values(program.parameters.size());
  std::array<bool, axes + 1> taken{};
  // Named ones go first, so that in `if (i < n && i >= offset)` only `n` is a size.
  for (const bool named : {true, false}) {
    for (std::size_t i = 0; i < values.size(); ++i) {
      const Parameter& parameter = program.parameters[i];
      std::optional<int> axis = axis_named(parameter.name);
      if (parameter.element || !parameter.type.is_integer() || axis.has_value() != named) continue;
      const std::optional<int> bounded = axis_bounded(program, launch, i);
      const bool is_pitch = program.pitches.contains(i) && !is_flat && launch.index.size() != 1;
      // `rows` bounds the only axis of a vector, and the `N` of a matrix is its side.
      const bool name_misleads = !axis || *axis == total || *axis >= data.rank;
      if (name_misleads && bounded && (named || !taken[*bounded])) axis = bounded;
      if (name_misleads && !bounded && is_pitch) axis = 0;
      if (bounded && axis == bounded) taken[*bounded] = true;
      if (axis) values[i] = size_along(*axis, data);
    }
  }
  return values;
}

std::optional<std::size_t> size_parameter(const Program& program, const Launch& launch, int axis) {
  // On square data only a lopsided stand-in tells the sizes apart.
  const int rank = launch.data.rank;
  const Launch lopsided{.data = {{101, rank > 1 ? 103 : 1, rank > 2 ? 107 : 1}, rank}, .index = launch.index};
  const std::vector<std::optional<Count>> usual = usual_values(program, lopsided);
  const auto likelihood = [&](std::size_t parameter) {
    const bool checks = std::ranges::any_of(program.bounds, [&](const Bound& bound) {
      return bound.parameter == parameter &&
             (rank == 1 ? bounds_index(program, launch, parameter) : bound.parts == parts_along(axis));
    });
    return (checks ? 2 : 0) + (usual[parameter] == lopsided.data.size[axis] ? 1 : 0);
  };
  std::optional<std::size_t> best;
  for (std::size_t i = 0; i < usual.size(); ++i) {
    if (usual[i] && likelihood(i) > (best ? likelihood(*best) : 0)) best = i;
  }
  return best;
}

bool bounds_index(const Program& program, const Launch& launch, std::size_t parameter) {
  return axis_bounded(program, launch, parameter).has_value();
}

}  // namespace gridscope
