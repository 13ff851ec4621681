#include <fmt/ranges.h>

#include <algorithm>
#include <bit>
#include <utility>

#include "app/analysis/causes/causes.hpp"
#include "app/base/words.hpp"
#include "app/launch/guess/usual_values.hpp"
#include "app/scene/edit/source_edits.hpp"
#include "app/source/cpp_tokens.hpp"

namespace gridscope {
namespace {

using Renaming = std::map<std::string, std::string, std::less<>>;

/// The source with these tokens replaced on lines `first` to `last`, or only those that follow a `<` or the like.
std::string renamed(std::string_view source, int first, int last, const Renaming& names, bool only_compared = false) {
  std::string text;
  std::size_t copied = 0;
  std::string_view previous;
  for (const CppToken& token : cpp_tokens(source)) {
    const bool compared = std::exchange(previous, token.text).find_first_of("<>") == 0;
    const auto found = names.find(token.text);
    if (token.line < first || token.line > last || found == names.end() || (only_compared && !compared)) continue;
    text += fmt::format("{}{}", source.substr(copied, token.text.data() - source.data() - copied), found->second);
    copied = token.text.end() - source.begin();
  }
  return text.append(source.substr(copied));
}

const Variable& index_variable(const CheckInput& input, std::size_t axis) {
  return input.program().variables[input.launch().index[axis].variable];
}

/// The checks of the index along an axis.
std::vector<Bound> bounds_on(const CheckInput& input, std::size_t axis) {
  std::vector<Bound> bounds = input.program().bounds;
  std::erase_if(bounds, [&](const Bound& bound) { return bound.parts != index_variable(input, axis).computed_from; });
  return bounds;
}

/// The parameter that holds the data's size along an axis, or else the number.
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

/// The finding's thread, or for a race whichever of the two is out of bounds.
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
  int declared = 0;
  for (std::size_t axis = 0; axis < input.launch().index.size(); ++axis) {
    const Variable& variable = index_variable(input, axis);
    outside.push_back(fmt::format("{} >= {}", variable.name, size_text(input, axis)));
    inside.push_back(fmt::format("{} < {}", variable.name, size_text(input, axis)));
    declared = std::max(declared, variable.last_line);
  }
  const int first_line = index_variable(input, 0).line;
  const std::string leave = fmt::format("if ({}) return;", fmt::join(outside, " || "));
  // A thread that has left cannot help its block to a barrier.
  if (declared < std::ssize(lines_of(program.source)) &&
      std::ranges::count(program.code.instructions, Role::barrier, &Instruction::role) == 0) {
    finding.remedies.push_back(
        source_change("Add " + leave, with_line_inserted(program.source, declared + 1, leave, first_line)));
  }
  if (finding.line <= declared) return;
  const std::string_view line = lines_of(program.source)[finding.line - 1];
  const std::size_t indent = line.find_first_not_of(" \t");
  const std::string check = fmt::format("if ({})", fmt::join(inside, " && "));
  finding.remedies.push_back(source_change(
      "Add " + check, with_line_replaced(program.source, finding.line,
                                         fmt::format("{}{} {}", line.substr(0, indent), check, line.substr(indent)))));
}

}  // namespace

bool block_idx_unused(const CheckInput& input, Finding& finding) {
  const Launch& launch = input.launch();
  const Program& program = input.program();
  const std::optional<std::size_t> array = launch.array_named(finding.array);
  if (!array || launch.arrays[*array].space != record::Space::global) return false;
  for (int axis = 0; axis < axes; ++axis) {
    const IndexParts along = parts_along(axis);
    if (launch.grid.size[axis] == 1 || (program.parts_read & along & any_block_idx) != 0) continue;
    finding.cause = fmt::format("blockIdx.{} is never used, so {} blocks do the same elements.", axis_name(axis),
                                launch.grid.size[axis] == 2 ? "both" : "all " + grouped(launch.grid.size[axis]));
    if (axis >= std::ssize(launch.index)) return true;
    const Variable& index = index_variable(input, axis);
    const std::string own = fmt::format("threadIdx.{}", axis_name(axis));
    const std::string whole = fmt::format("blockIdx.{0} * blockDim.{0} + threadIdx.{0}", axis_name(axis));
    finding.remedies = {source_change(fmt::format("Add blockIdx.{} to {}", axis_name(axis), index.name),
                                      renamed(program.source, index.line, index.last_line,
                                              {{own, index.initialiser == own ? whole : "(" + whole + ")"}}))};
    return true;
  }
  return false;
}

bool wrong_name_in_index(const CheckInput& input, Finding& finding) {
  const Program& program = input.program();
  for (const Variable& variable : program.variables) {
    const auto has = [&](std::string_view name, int axis) {
      return variable.initialiser.find(fmt::format("{}.{}", name, axis_name(axis))) != std::string::npos;
    };
    const auto blame = [&](const std::string& wrong, const std::string& right) {
      finding.cause = fmt::format("{} has {} where {} belongs.", variable.name, wrong, right);
      finding.remedies = {
          source_change("Use " + right, renamed(program.source, variable.line, variable.last_line, {{wrong, right}}))};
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
    const int line = program.comparisons[on_x.front().comparison].line;
    const std::vector<Bound> on_y = bounds_on(input, 1);
    const int other = on_y.empty() ? line : program.comparisons[on_y.front().comparison].line;
    finding.remedies = {source_change(fmt::format("Swap {} and {} in the check", width, height),
                                      renamed(program.source, std::min(line, other), std::max(line, other),
                                              {{width, height}, {height, width}}, true))};
    return true;
  }
  if (launch.index.size() != 2 || program.pitches.empty() || !std::ranges::all_of(program.pitches, holds(data.y)))
    return false;
  finding.cause = fmt::format("x and y are swapped in the index: a row has {} elements, and it is multiplied by {}.",
                              width, height);
  std::vector<std::pair<int, int>> places = {{finding.line, finding.line}};
  if (launch.global_index)
    places.insert(places.begin(),
                  {program.variables[*launch.global_index].line, program.variables[*launch.global_index].last_line});
  for (const auto& [first, last] : places)
    finding.remedies.push_back(
        source_change("Multiply by " + width, renamed(program.source, first, last, {{height, width}})));
  return true;
}

bool inclusive_check(const CheckInput& input, Finding& finding) {
  const Launch& launch = input.launch();
  const Program& program = input.program();
  const std::optional<Count> thread = finding.kind == "race" ? out_of_bounds_thread(input, finding) : finding.thread;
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
    finding.remedies = {source_change(fmt::format("Change {} to {}", relation, right),
                                      renamed(program.source, line, line, {{relation, right}}))};
    return true;
  }
  return false;
}

bool no_check(const CheckInput& input, Finding& finding) {
  const Launch& launch = input.launch();
  if (launch.index.empty()) {
    const bool spare = finding.kind == "illegal-access" && launch.threads() > launch.data.size.volume() &&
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

}  // namespace gridscope
