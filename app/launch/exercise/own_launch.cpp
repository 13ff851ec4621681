#include "app/launch/exercise/own_launch.hpp"

#include "app/launch/arguments.hpp"
#include "app/launch/exercise/reference_plan.hpp"
#include "app/launch/expressions.hpp"
#include "app/launch/host_formulas.hpp"
#include "app/launch/host_sizes.hpp"

namespace gridscope {
namespace {

/// Returns nothing if the host code passes one value for two arguments that differ here. Sizes go by name, so that one
/// compiled formula serves for all data.
std::optional<HostNames> passed_values(const HostLaunch& host, const Program& program, const Launch& launch) {
  HostNames names;
  for (std::size_t i = 0; i < host.arguments.size() && host.arguments.size() == program.parameters.size(); ++i) {
    const Parameter& parameter = program.parameters[i];
    const std::optional<std::size_t> value = origin_of(host.arguments[i], program.syntax->outline);
    if (!value || parameter.element || !parameter.type.is_integer()) continue;
    const std::string name = size_expression(argument_value(launch, parameter), launch.data);
    if (names.emplace(*value, name).first->second != name) return std::nullopt;
  }
  return names;
}

std::optional<OwnLaunch> launch_from(const HostLaunch& host, const Program& program, const Launch& launch,
                                     Compiler& compiler) {
  const Outline& outline = program.syntax->outline;
  const HostNames names = passed_values(host, program, launch).value_or(HostNames());
  const auto follows = [&](const HostFormula& formula) {
    return std::ranges::any_of(values_in(formula, outline, names),
                               [&](std::size_t each) { return names.contains(each); });
  };
  const auto values_of = [&](std::span<const HostFormula> formulas, Blame blame) {
    std::vector<std::string> texts;
    for (const HostFormula& formula : formulas) texts.push_back(expanded(formula, outline, names));
    const auto is_unknown = [](const std::string& text) { return text.find(unknown_mark) != std::string::npos; };
    try {
      if (std::ranges::none_of(texts, is_unknown)) return evaluate_sizes(texts, {.data = launch.data}, compiler, blame);
    } catch (const Error&) {
      return std::vector<Count>();
    }
    return std::vector<Count>();
  };
  const auto shape_of = [&](const std::vector<Count>& sizes) {
    const Dim3 size{sizes[0], sizes[1], sizes[2]};
    const int used = (program.parts_read & parts_along(2)) != 0   ? 3
                     : (program.parts_read & parts_along(1)) != 0 ? 2
                                                                  : 1;
    return Shape{size, std::max(size.rank(), used)};
  };
  const std::vector<Count> block = values_of(host.block_formulas, Blame::block);
  if (block.empty()) return std::nullopt;
  OwnLaunch own{shape_of(block)};
  if (const std::vector<Count> grid = values_of(host.grid_formulas, Blame::grid); !grid.empty()) {
    own.grid = shape_of(grid);
    for (int axis = 0; axis < axes; ++axis) {
      const bool grows = follows(host.grid_formulas[axis]) || follows(host.block_formulas[axis]);
      own.follows_data = grows || (axis > 0 && own.follows_data && grid[axis] == 1 && axis >= own.grid->rank);
      if (!own.follows_data) break;
    }
  }
  if (dynamic_shared_element(program)) {
    if (const std::vector<Count> bytes = values_of({&host.shared_bytes, 1}, Blame::nothing); !bytes.empty())
      own.shared_bytes = bytes.front();
  }
  return own;
}

}  // namespace

std::optional<OwnLaunch> own_launch_of(const Program& program, const Launch& arguments, Compiler& compiler) {
  std::optional<OwnLaunch> best;
  const auto merit = [](const std::optional<OwnLaunch>& own) {
    return std::tuple(own && own->follows_data, own && own->grid, own.has_value());
  };
  // A launch that only warms the card up does not follow the data.
  for (const HostLaunch* host : host_launches_of(program)) {
    const std::optional<OwnLaunch> own = launch_from(*host, program, arguments, compiler);
    if (merit(own) >= merit(best)) best = own;
  }
  return best;
}

}  // namespace gridscope
