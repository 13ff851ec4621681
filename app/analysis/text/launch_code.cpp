#include "app/analysis/text/launch_code.hpp"

#include <fmt/ranges.h>

#include "app/base/words.hpp"
#include "app/launch/guess/usual_values.hpp"
#include "app/scene/grid_formulas.hpp"
#include "app/scene/sizes.hpp"
#include "app/source/cpp_tokens.hpp"

namespace gridscope {
namespace {

/// Replaces `width` or its like by the kernel's own name for that size, if the kernel has another name for it.
std::string in_kernels_names(const std::string& expression, const Plan& plan, int axis) {
  const std::vector<Parameter>& parameters = plan.program->parameters;
  const Shape& data = plan.scene.data;
  const std::string_view usual_name = size_name(data.rank, axis);
  if (usual_name.empty() || plan.scene.exercise || std::ranges::count(parameters, usual_name, &Parameter::name) > 0)
    return expression;
  const std::vector<std::optional<Count>> values = usual_values(*plan.program, *plan.launch);
  const std::size_t own = std::ranges::find(values, data.size[axis]) - values.begin();
  const std::vector<CppToken> tokens = cpp_tokens(expression);
  const auto token = std::ranges::find(tokens, usual_name, &CppToken::text);
  if (own == values.size() || token == tokens.end() || plan.scene.scalars.contains(parameters[own].name))
    return expression;
  return std::string(expression)
      .replace(token->text.data() - expression.data(), usual_name.size(), parameters[own].name);
}

std::vector<std::string> grid_arguments(const Plan& plan, const Dim3& grid) {
  const Scene& scene = plan.scene;
  const GridChoice rounded_up = grid_by(GridFormula::plus_block, scene);
  std::vector<std::string> arguments;
  for (int axis = 0; axis < scene.grid.rank; ++axis) {
    const std::string& chosen = scene.grid.expressions[axis];
    const std::string& expression = chosen.empty() ? rounded_up.expressions[axis] : chosen;
    arguments.push_back(expression.empty() || as_count(expression)
                            ? std::to_string(grid[axis])
                            : in_kernels_names(with_block_values(expression, scene.block.size), plan, axis));
  }
  return arguments;
}

std::string call_of(const Scene& scene, const Program& program, Count shared_bytes) {
  std::vector<std::string> arguments;
  for (const Parameter& parameter : program.parameters) {
    const auto chosen = scene.scalars.find(parameter.name);
    const std::string whole = parameter.name.substr(0, parameter.name.find('.'));
    if (arguments.empty() || arguments.back() != whole) {
      arguments.push_back(chosen != scene.scalars.end() && whole == parameter.name ? chosen->second : whole);
    }
  }
  const std::string shared = shared_bytes > 0 ? fmt::format(", {}", shared_bytes) : "";
  return fmt::format("{}<<<grid, block{}>>>({});\n", program.name, shared, fmt::join(arguments, ", "));
}

}  // namespace

Listing launch_listing(const Plan& plan) {
  const Scene& scene = plan.scene;
  const std::string block = position_text(scene.block.size, scene.block.rank);
  Listing listing{fmt::format("dim3 block{};\ndim3 grid(", scene.block.rank == 1 ? "(" + block + ")" : block)};
  const Dim3& grid = plan.launch->grid.size;
  const std::vector<std::string> arguments = grid_arguments(plan, grid);
  const bool has_formula =
      !std::ranges::all_of(arguments, [](const std::string& text) { return as_count(text).has_value(); });
  const auto first_line = static_cast<int>(lines_of(listing.text).size());
  for (int axis = 0; has_formula && axis < scene.grid.rank; ++axis) {
    listing.notes[first_line + axis] = {{std::to_string(grid[axis])}};
  }
  listing.text += fmt::format("{});\n", fmt::join(arguments, has_formula ? ",\n          " : ", "));
  listing.text += call_of(scene, *plan.program, plan.launch->shared_bytes);
  return listing;
}

Listing listing_of(const Plan& plan) {
  const std::string& source = plan.program->source;
  Listing listing{source.substr(0, source.find_last_not_of(" \t\n") + 1) + "\n\n"};
  const auto lines = static_cast<int>(std::ranges::count(listing.text, '\n'));
  Listing launch = launch_listing(plan);
  listing.text += launch.text;
  for (const PtxLine& line : plan.program->listing) listing.own_lines.insert(line.source_line);
  listing.own_lines.erase(0);
  for (int line = 1; line <= std::ssize(lines_of(launch.text)); ++line) listing.own_lines.insert(lines + line);
  for (auto& [line, note] : launch.notes) listing.notes[lines + line] = std::move(note);
  return listing;
}

}  // namespace gridscope
