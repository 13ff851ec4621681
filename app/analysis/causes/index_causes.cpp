#include <fmt/ranges.h>

#include <algorithm>
#include <bit>
#include <utility>

#include "app/analysis/causes/causes.hpp"
#include "app/base/words.hpp"
#include "app/launch/guess/usual_values.hpp"
#include "app/source/statement_edits.hpp"
#include "app/source/statements.hpp"

namespace gridscope {
namespace {

using Nodes = std::vector<const Node*>;

Nodes initialiser_of(const Program& program, const Variable& variable) {
  Nodes nodes;
  if (const Node* declaration = program.syntax->variable(variable.name, variable.line)) {
    for (const Node& node : declaration->subtree().subspan(1)) nodes.push_back(&node);
  }
  return nodes;
}

/// Returns an edit for each of the nodes that is the name or the number `old_text`.
std::vector<TextEdit> replacements(const Syntax& syntax, const Nodes& nodes, std::string_view old_text,
                                   const std::string& new_text) {
  std::vector<TextEdit> edits;
  for (const Node* node : nodes) {
    const bool is_number = node->size == 1 && node->range.in(syntax.text) == old_text;
    if (node->is_written && (node->path() == old_text || is_number)) edits.push_back({node->range, new_text});
  }
  return edits;
}

/// Finds a comparison's operator by its place among those like it in the statement. Where the compiler has made other
/// comparisons than the source shows, all of them are candidates.
Nodes operators_of(const Program& program, std::size_t comparison) {
  const std::vector<Lines> statements = statements_of(*program.syntax);
  const Comparison& own = program.comparisons[comparison];
  if (own.line >= std::ssize(statements)) return {};
  Nodes operators = program.syntax->nodes_on(statements[own.line]);
  std::erase_if(operators, [&](const Node* node) { return !node->is(Node::Kind::binary, own.relation); });
  const auto is_alike = [&](const Comparison& other) {
    return other.relation == own.relation && statements[own.line].contains(other.line);
  };
  if (std::ranges::count_if(program.comparisons, is_alike) != std::ssize(operators)) return operators;
  return {operators[std::ranges::count_if(std::span(program.comparisons).first(comparison), is_alike)]};
}

const Variable& index_variable(const CheckInput& input, std::size_t axis) {
  return input.program().variables[input.launch().index[axis].variable];
}

/// Returns the checks of the index along an axis.
std::vector<Bound> bounds_on(const CheckInput& input, std::size_t axis) {
  std::vector<Bound> bounds = input.program().bounds;
  std::erase_if(bounds, [&](const Bound& bound) { return bound.parts != index_variable(input, axis).computed_from; });
  return bounds;
}

/// Returns the parameter that holds the data's size along an axis, or else the number.
std::string size_text(const CheckInput& input, std::size_t axis) {
  const Launch& launch = input.launch();
  // On square data only a lopsided stand-in tells the sizes apart.
  Launch lopsided{.data = {{101, launch.data.rank > 1 ? 103 : 1, launch.data.rank > 2 ? 107 : 1}, launch.data.rank},
                  .index = launch.index};
  const Count own = launch.index.size() == 1 ? lopsided.data.size.volume() : lopsided.data.size[static_cast<int>(axis)];
  const std::vector<std::optional<Count>> usual = usual_values(input.program(), lopsided);
  std::string text = std::to_string(launch.index[axis].extent);
  for (std::size_t i = 0; i < usual.size(); ++i) {
    if (!usual[i] || argument_of(input, i) != launch.index[axis].extent) continue;
    text = input.program().parameters[i].name;
    if (usual[i] == own) break;
  }
  return text;
}

/// Returns the finding's thread, or for a race whichever of the two is out of bounds.
std::optional<Count> out_of_bounds_thread(const CheckInput& input, const Finding& finding) {
  std::vector<std::optional<Count>> threads = {finding.thread};
  if (const std::optional<std::size_t> array = input.launch().array_named(finding.array); array && input.race_check) {
    if (const auto& conflict = input.race_check->arrays[*array].conflict)
      threads.emplace_back(conflict->earlier.thread);
  }
  for (const std::optional<Count>& thread : threads) {
    if (thread && is_out_of_bounds(input.trace.flags_of(*thread))) return thread;
  }
  return std::nullopt;
}

void offer_checks(const CheckInput& input, Finding& finding) {
  const Program& program = input.program();
  std::vector<std::string> outside;
  std::vector<std::string> inside;
  const Syntax& syntax = *program.syntax;
  const Node* declared = nullptr;
  for (std::size_t axis = 0; axis < input.launch().index.size(); ++axis) {
    const Variable& variable = index_variable(input, axis);
    outside.push_back(fmt::format("{} >= {}", variable.name, size_text(input, axis)));
    inside.push_back(fmt::format("{} < {}", variable.name, size_text(input, axis)));
    const Node* declaration = syntax.variable(variable.name, variable.line);
    if (declaration == nullptr || declaration->parent() == nullptr) return;
    declared = std::max(declared, declaration->parent(), std::less());
  }
  if (declared == nullptr) return;
  const std::string leave = fmt::format("if ({}) return;", fmt::join(outside, " || "));
  // A thread that has left cannot help its block to a barrier.
  if (declared->kind == Node::Kind::statement &&
      std::ranges::count(program.code.instructions, Role::barrier, &Instruction::role) == 0)
    offer_edit(finding, "Add " + leave, syntax, {insertion_after(syntax, *declared, leave)});
  const std::string check = fmt::format("if ({})", fmt::join(inside, " && "));
  for (const Node* node : nodes_of_statement(syntax, finding.line)) {
    if (node->is_statement() && node->range.begin >= declared->range.end)
      offer_edit(finding, "Add " + check, syntax, {{{node->range.begin, node->range.begin}, check + " "}});
  }
}

/// Returns the edits that hold the index along `axis` against `right` where it is now held against `wrong`.
std::vector<TextEdit> bound_replacements(const CheckInput& input, std::size_t axis, std::string_view wrong,
                                         const std::string& right) {
  Nodes operands;
  for (const Bound& bound : bounds_on(input, axis)) {
    for (const Node* comparison : operators_of(input.program(), bound.comparison))
      for (const Node& node : comparison->subtree()) operands.push_back(&node);
  }
  return replacements(*input.program().syntax, operands, wrong, right);
}

/// Offers to change the comparison alone, and then together with the other checks of an index in its statement.
void offer_strict_check(const Program& program, std::size_t comparison, const std::string& right, Finding& finding) {
  const std::string title = fmt::format("Change {} to {}", program.comparisons[comparison].relation, right);
  const Nodes candidates = operators_of(program, comparison);
  for (const Node* node : candidates) offer_edit(finding, title, *program.syntax, {{node->head, right}});
  if (candidates.size() != 1) return;
  std::vector<TextEdit> together;
  for (const Bound& bound : program.bounds) {
    for (const Node* node : operators_of(program, bound.comparison)) {
      if (node->name == candidates[0]->name && statement_around(*node) == statement_around(*candidates[0]))
        together.push_back({node->head, right});
    }
  }
  if (together.size() > 1) offer_edit(finding, title, *program.syntax, together);
}

}  // namespace

bool block_idx_unused(const CheckInput& input, Finding& finding) {
  const Launch& launch = input.launch();
  const Program& program = input.program();
  const std::optional<std::size_t> array = launch.array_named(finding.array);
  // A counter is one element for all blocks, whatever the index.
  if (!array || launch.arrays[*array].space != record::Space::global || launch.arrays[*array].elements() == 1)
    return false;
  for (int axis = 0; axis < axes; ++axis) {
    const IndexParts along = parts_along(axis);
    if (launch.grid.size[axis] == 1 || (program.parts_read & along & any_block_idx) != 0) continue;
    finding.cause = fmt::format("blockIdx.{} is never used, so {} blocks do the same elements.", axis_name(axis),
                                launch.grid.size[axis] == 2 ? "both" : "all " + grouped(launch.grid.size[axis]));
    if (axis >= std::ssize(launch.index)) return true;
    const Variable& index = index_variable(input, axis);
    const std::string own = fmt::format("threadIdx.{}", axis_name(axis));
    const std::string whole = fmt::format("blockIdx.{0} * blockDim.{0} + threadIdx.{0}", axis_name(axis));
    offer_edit(finding, fmt::format("Add blockIdx.{} to {}", axis_name(axis), index.name), *program.syntax,
               replacements(*program.syntax, initialiser_of(program, index), own,
                            index.initialiser == own ? whole : "(" + whole + ")"));
    return true;
  }
  return false;
}

bool wrong_name_in_index(const CheckInput& input, Finding& finding) {
  const Program& program = input.program();
  for (const Variable& variable : program.variables) {
    const Nodes nodes = initialiser_of(program, variable);
    const auto has = [&](std::string_view name, int axis) {
      return std::ranges::count(nodes, fmt::format("{}.{}", name, axis_name(axis)), &Node::path) > 0;
    };
    const auto blame = [&](const std::string& wrong, const std::string& right) {
      finding.cause = fmt::format("{} has {} where {} belongs.", variable.name, wrong, right);
      offer_edit(finding, "Use " + right, *program.syntax, replacements(*program.syntax, nodes, wrong, right));
      return true;
    };
    for (int axis = 0; axis < axes; ++axis) {
      const char own = axis_name(axis);
      if (!has("blockIdx", axis) || std::popcount(variable.computed_from) != 2) continue;
      if (has("threadIdx", axis) && has("gridDim", axis) && !has("blockDim", axis))
        return blame(fmt::format("gridDim.{}", own), fmt::format("blockDim.{}", own));
      for (int other = 0; other < axes; ++other) {
        if (other != axis && has("threadIdx", other) && has("blockDim", axis))
          return blame(fmt::format("threadIdx.{}", axis_name(other)), fmt::format("threadIdx.{}", own));
      }
    }
  }
  return false;
}

bool global_index_into_shared(const CheckInput& input, Finding& finding) {
  const Launch& launch = input.launch();
  const std::optional<ThreadDetail> detail = finding.thread ? input.trace.detail_of(*finding.thread) : std::nullopt;
  if (!launch.global_index) return false;
  const std::size_t index = *launch.global_index;
  if (!detail || launch.block_of(finding.thread.value_or(0)) == 0 ||
      launch.arrays[launch.array_named(finding.array).value_or(0)].space != record::Space::shared ||
      detail->value_of(index) != finding.element) {
    return false;
  }
  finding.cause = fmt::format("{} counts over the whole grid, and each block has its own {}. Index it by threadIdx.",
                              input.program().variables[index].name, finding.array);
  return true;
}

bool sizes_swapped(const CheckInput& input, Finding& finding) {
  const Launch& launch = input.launch();
  const Program& program = input.program();
  const Dim3& data = launch.data.size;
  if (launch.index.size() < 2 || data.x == data.y) return false;
  const auto holds = [&](Count size) {
    return [&input, size](std::optional<std::size_t> parameter) {
      return parameter && argument_of(input, *parameter) == size;
    };
  };
  const std::string width = size_text(input, 0);
  const std::string height = size_text(input, 1);
  const std::vector<Bound> on_x = bounds_on(input, 0);
  if (!on_x.empty() && std::ranges::all_of(on_x, holds(data.y), &Bound::parameter)) {
    finding.cause = fmt::format("x and y are swapped in the check: {} runs along x, and is held against {}.",
                                index_variable(input, 0).name, height);
    std::vector<TextEdit> edits = bound_replacements(input, 0, height, width);
    std::ranges::copy(bound_replacements(input, 1, width, height), std::back_inserter(edits));
    offer_edit(finding, fmt::format("Swap {} and {} in the check", width, height), *program.syntax, edits);
    return true;
  }
  if (launch.index.size() != 2 || program.pitches.empty() || !std::ranges::all_of(program.pitches, holds(data.y)))
    return false;
  finding.cause = fmt::format("x and y are swapped in the index: a row has {} elements, and it is multiplied by {}.",
                              width, height);
  const auto offer_in = [&](Nodes nodes) {
    std::erase_if(nodes, [](const Node* node) {
      return node->parent() == nullptr || !node->parent()->is(Node::Kind::binary, "*");
    });
    offer_edit(finding, "Multiply by " + width, *program.syntax, replacements(*program.syntax, nodes, height, width));
  };
  if (launch.global_index) offer_in(initialiser_of(program, program.variables[*launch.global_index]));
  offer_in(nodes_of_statement(*program.syntax, finding.line));
  return true;
}

bool inclusive_check(const CheckInput& input, Finding& finding) {
  const Launch& launch = input.launch();
  const Program& program = input.program();
  const std::optional<Count> thread =
      finding.kind == FindingKind::race ? out_of_bounds_thread(input, finding) : finding.thread;
  const std::optional<ThreadDetail> detail = thread ? input.trace.detail_of(*thread) : std::nullopt;
  if (!detail) return false;
  const Shape& shape = launch.arrays[launch.array_named(finding.array).value_or(0)].shape;
  const std::array sizes = {shape.size.volume(), shape.size.x, shape.size.y, shape.size.z};
  for (const record::Event& event : detail->events) {
    if (event.kind != record::EventKind::comparison || event.a != event.b || event.a < 2 ||
        std::ranges::count(sizes, static_cast<Count>(event.a)) == 0) {
      continue;
    }
    const auto& [line, relation, type] = program.comparisons[event.site];
    if (relation != "<=" && relation != ">") continue;
    const std::string right = relation == "<=" ? "<" : ">=";
    finding.cause = fmt::format("Line {} has {} for {}: {} {} {} is {}, and the last index is {}.", line, relation,
                                right, event.a, relation, event.b, event.outcome, event.a - 1);
    offer_strict_check(program, event.site, right, finding);
    return true;
  }
  return false;
}

bool no_check(const CheckInput& input, Finding& finding) {
  const Launch& launch = input.launch();
  // Data of one element is a result that all threads share, and no size to check an index against.
  if (finding.kind == FindingKind::race && launch.data.size.volume() == 1) return false;
  if (launch.index.empty()) {
    const bool spare = finding.kind == FindingKind::illegal_access && launch.threads() > launch.data.size.volume() &&
                       finding.count == launch.threads() - launch.data.size.volume();
    if (spare) finding.cause = "There is no boundary check to stop the threads that the grid has to spare.";
    return spare;
  }
  const std::optional<Count> thread = out_of_bounds_thread(input, finding);
  const std::optional<ThreadDetail> detail = thread ? input.trace.detail_of(*thread) : std::nullopt;
  for (std::size_t axis = 0; detail && axis < launch.index.size(); ++axis) {
    const Count value = detail->value_of(launch.index[axis].variable).value_or(0);
    if (value < launch.index[axis].extent) continue;
    const bool elsewhere = std::ranges::any_of(bounds_on(input, axis), [&](const Bound& bound) {
      return (bound.parameter ? argument_of(input, *bound.parameter) : bound.constant) == launch.index[axis].extent;
    });
    const std::string& name = index_variable(input, axis).name;
    finding.cause =
        elsewhere
            ? fmt::format(
                  "The check of {} does not keep a thread with {} = {} from line {}, which is outside its braces.",
                  name, name, value, finding.line)
            : fmt::format("There is no boundary check of {} against {}, so {} = {} runs on.", name,
                          size_text(input, axis), name, value);
    finding.remedies = {{"Switch the boundary check on", [](Scene& scene) { scene.guarded = true; }}};
    offer_checks(input, finding);
    return true;
  }
  return false;
}

bool tile_past_edge(const CheckInput& input, Finding& finding) {
  const Launch& launch = input.launch();
  const Nodes nodes = nodes_of_statement(*input.program().syntax, finding.line);
  const bool loads_tile = std::ranges::any_of(nodes, [&](const Node* node) {
    const std::optional<std::size_t> target =
        node->is_assignment() ? launch.array_named(array_in(node->first_child())) : std::nullopt;
    return target && launch.arrays[*target].space == record::Space::shared &&
           launch.arrays[*target].name != finding.array;
  });
  for (int axis = 0; loads_tile && axis < launch.data.rank; ++axis) {
    if (launch.data.size[axis] % launch.block.size[axis] == 0) continue;
    finding.cause = fmt::format(
        "{} is no multiple of {}, so the last tile reaches past the edge. Its load needs a check of its own, which "
        "stores 0 there.",
        grouped(launch.data.size[axis]), launch.block.size[axis]);
    return true;
  }
  return false;
}

}  // namespace gridscope
