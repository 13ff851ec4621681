#include "app/launch/guess/argument_roles.hpp"

#include <fmt/format.h>

#include "app/base/words.hpp"
#include "app/launch/guess/usual_values.hpp"
#include "app/scene/grid_formulas.hpp"

namespace gridscope {
namespace {

bool has_part(std::string_view name, std::initializer_list<std::string_view> parts) {
  const std::string lower = lower_case(name);
  return std::ranges::any_of(parts, [&](std::string_view part) { return lower.find(part) != std::string::npos; });
}

std::span<const Node> nodes_of_kernel(const Program& program) {
  std::string name(bare_name(program.name));
  name.erase(0, name.rfind(':') + 1);
  const std::vector<Node>& nodes = program.syntax->nodes;
  const auto found = std::ranges::find_if(nodes, [&](const Node& node) { return node.is(Node::Kind::function, name); });
  return found == nodes.end() ? std::span(nodes) : found->subtree();
}

bool names(std::span<const Node> nodes, std::string_view path) {
  return std::ranges::any_of(nodes, [&](const Node& node) { return node.path() == path; });
}

std::optional<Count> small_value_named(std::string_view name) {
  if (has_part(name, {"radius"}) || lower_case(name) == "r") return 2;
  if (has_part(name, {"bins", "buckets"})) return 16;
  if (has_part(name, {"mask", "filter", "kernel", "ksize", "channel", "iter", "steps", "repeat", "batch"})) return 3;
  return std::nullopt;
}

/// Returns the axis along which each block has one of the things that the parameter counts, such as a row.
std::optional<int> axis_of_blocks(const Program& program, std::size_t parameter) {
  for (int axis = 0; axis < axes && (program.parts_read & any_thread_idx) != 0; ++axis) {
    const auto counts_blocks = [&](const Bound& bound) {
      return bound.parameter == parameter && bound.parts == (parts_along(axis) & any_block_idx);
    };
    if (std::ranges::any_of(program.bounds, counts_blocks)) return axis;
  }
  return std::nullopt;
}

/// Returns the axis along which the parameter stands for blockDim, as in `blockIdx.x * threads + threadIdx.x`.
std::optional<int> axis_of_threads(const Program& program, const Parameter& parameter) {
  for (const Node& node : nodes_of_kernel(program)) {
    if (!node.is(Node::Kind::binary, "*") || !node.parent()->is(Node::Kind::binary, "+")) continue;
    const auto has_child = [](const Node& parent, std::string_view path) {
      return std::ranges::count(parent.children(), path, &Node::path) > 0;
    };
    for (int axis = 0; axis < axes; ++axis) {
      if (has_child(node, parameter.name) && has_child(node, fmt::format("blockIdx.{}", axis_name(axis))) &&
          has_child(*node.parent(), fmt::format("threadIdx.{}", axis_name(axis))))
        return axis;
    }
  }
  return std::nullopt;
}

/// Offsets are read in pairs, as `start[row]` and `start[row + 1]`, and lead into other arrays.
bool holds_offsets(const Program& program, std::size_t parameter) {
  return program.index_arrays.contains(parameter) &&
         std::ranges::any_of(nodes_of_kernel(program), [&](const Node& node) {
           if (node.kind != Node::Kind::subscript || node.first_child().path() != program.parameters[parameter].name)
             return false;
           const Node& index = *node.children().back();
           return index.is(Node::Kind::binary, "+") && index.children().back()->range.in(program.syntax->text) == "1";
         });
}

bool is_integer_scalar(const Parameter& parameter) {
  return !parameter.element && parameter.type.is_integer() && parameter.type.bits >= 16;
}

/// A kernel that takes `i / width` as its row has a matrix for its data, although its launch has one axis.
void guess_rows_of_flat_index(const Program& program, const Launch& launch, Guesses& guesses) {
  constexpr Count width = 25;
  if (launch.index.size() != 1) return;
  const std::string& index = program.variables[launch.index.front().variable].name;
  const auto divides_index = [&](const Parameter& each) {
    return is_integer_scalar(each) && std::ranges::any_of(nodes_of_kernel(program), [&](const Node& node) {
             return node.is(Node::Kind::binary, "/") && node.first_child().path() == index &&
                    node.children().back()->path() == each.name;
           });
  };
  if (std::ranges::count_if(program.parameters, divides_index) != 1) return;
  const std::string& row = std::ranges::find_if(program.parameters, divides_index)->name;
  const auto is_other = [&](const Parameter& each) { return is_integer_scalar(each) && each.name != row; };
  const auto others = std::ranges::count_if(program.parameters, is_other);
  guesses.scalars[row] = others == 0 ? "sqrt(n)" : std::to_string(width);
  for (const Parameter& each : program.parameters) {
    const bool is_total = size_named(each.name, {{2, 3}, 2}) == 6 && each.name != "N";
    if (is_other(each) && !is_total &&
        (others == 1 || has_part(each.name, {"height", "rows"}) || size_named(each.name, {{2, 3}, 2}) == 3))
      guesses.scalars[each.name] = fmt::format("n/{}", width);
  }
}

}  // namespace

bool limits_loop(const Program& program, const Parameter& parameter) {
  const std::span<const Node> nodes = nodes_of_kernel(program);
  std::vector<std::string> carriers = {parameter.name};
  for (const Node& node : nodes) {
    const auto variable = std::ranges::find(program.variables, node.name, &Variable::name);
    const bool is_uniform = variable != program.variables.end() && (variable->computed_from & any_thread_idx) == 0;
    if (node.kind == Node::Kind::variable && is_uniform && names(node.subtree(), parameter.name))
      carriers.push_back(node.name);
  }
  return std::ranges::any_of(nodes, [&](const Node& node) {
    const Node* condition = node.kind == Node::Kind::loop ? node.child(Node::Role::condition) : nullptr;
    return condition != nullptr &&
           std::ranges::any_of(carriers, [&](const std::string& name) { return names(condition->subtree(), name); });
  });
}

bool moves_index(const Program& program, const Parameter& parameter) {
  return std::ranges::any_of(program.variables, [&](const Variable& variable) {
    const Node* declaration = program.syntax->variable(variable.name, variable.line);
    const auto adds_it = [&](const Node& node) {
      return node.path() == parameter.name && node.parent()->is(Node::Kind::binary, "+");
    };
    return (variable.computed_from & any_block_idx) != 0 && declaration != nullptr &&
           std::ranges::any_of(declaration->subtree().subspan(1), adds_it);
  });
}

bool is_used(const Program& program, const Parameter& parameter) {
  const std::span<const Node> nodes = nodes_of_kernel(program);
  return names(nodes, parameter.name) || std::ranges::count(nodes, Node::Kind::unparsed, &Node::kind) > 0;
}

bool is_histogram(const Program& program) {
  const auto counts = [](std::string_view name) { return has_part(name, {"hist", "bins", "freq", "bucket"}); };
  return counts(program.name) || std::ranges::any_of(program.parameters, counts, &Parameter::name);
}

std::vector<std::size_t> further_sizes(const Program& program, const Launch& launch) {
  const std::vector<std::optional<Count>> usual = usual_values(program, launch);
  std::vector<std::size_t> sizes;
  bool has_own_size = false;
  for (std::size_t i = 0; i < usual.size(); ++i) {
    const Parameter& parameter = program.parameters[i];
    if (!is_integer_scalar(parameter) || small_value_named(parameter.name) || axis_of_blocks(program, i)) continue;
    if (!bounds_index(program, launch, i) && limits_loop(program, parameter)) {
      sizes.push_back(i);
    } else {
      has_own_size = has_own_size || (usual[i] && is_used(program, parameter));
    }
  }
  // With no other size, the first that has a usual value is the data's.
  const auto own = std::ranges::find_if(sizes, [&](std::size_t i) { return usual[i].value_or(1) > 1; });
  if (!has_own_size && own != sizes.end()) sizes.erase(own);
  return sizes;
}

void guess_by_use(const Plan& plan, Guesses& guesses) {
  const Program& program = *plan.program;
  const Launch& launch = *plan.launch;
  const std::vector<std::optional<Count>> usual = usual_values(program, launch);
  const std::vector<std::size_t> further = further_sizes(program, launch);
  const std::string first_size(size_name(launch.data.rank, 0));
  for (std::size_t i = 0; i < program.parameters.size(); ++i) {
    const Parameter& parameter = program.parameters[i];
    const std::string& name = parameter.name;
    if (parameter.element && parameter.element->number.is_integer()) {
      if (holds_offsets(program, i)) {
        guesses.fills[name] = "offsets";
        guesses.array_sizes[name] = "n+1";
      } else if (is_histogram(program) && program.index_arrays.contains(i)) {
        guesses.fills[name] = parameter.element->bytes == 1 ? "random:97:122" : "random:0:9";
      }
    }
    if (!is_integer_scalar(parameter) || bounds_index(program, launch, i)) continue;
    const bool is_among_threads = launch.index.empty() && std::ranges::count(program.bounds, i, &Bound::parameter) > 0;
    if (const std::optional<int> axis = axis_of_blocks(program, i); axis && !program.pitches.contains(i)) {
      guesses.scalars[name] = fmt::format("gridDim.{}", axis_name(*axis));
    } else if (const std::optional<int> side = axis_of_threads(program, parameter);
               side && !limits_loop(program, parameter)) {
      guesses.scalars[name] = fmt::format("block.{}", axis_name(*side));
    } else if (const std::optional<Count> small = small_value_named(name)) {
      guesses.scalars[name] = std::to_string(*small);
    } else if (std::ranges::count(further, i) > 0 && launch.data.rank == 1 && !is_among_threads) {
      // The loops over several sizes are nested, so each must be short.
      const Count place = std::ranges::find(further, i) - further.begin();
      guesses.scalars[name] = std::to_string(further.size() > 2           ? 3 + place
                                             : launch.has_shared_memory() ? 64 - 32 * place
                                                                          : 24 - 4 * place);
    } else if (!usual[i] && (std::ranges::count(further, i) > 0 ||
                             (launch.data.rank > 1 && has_part(name, {"rows", "col", "width", "height"})))) {
      guesses.scalars[name] = first_size;
    }
  }
  guess_rows_of_flat_index(program, launch, guesses);
}

}  // namespace gridscope
