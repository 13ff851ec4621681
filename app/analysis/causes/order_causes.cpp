#include <fmt/format.h>

#include <algorithm>
#include <ranges>

#include "app/analysis/causes/causes.hpp"
#include "app/analysis/causes/divergent_code.hpp"
#include "app/base/words.hpp"
#include "app/source/statement_edits.hpp"
#include "app/source/statements.hpp"

namespace gridscope {
namespace {

struct Race {
  Conflict conflict;
  bool writes_collide;
  bool in_one_block;
};

std::optional<Race> race_of(const CheckInput& input, const Finding& finding) {
  const Launch& launch = input.launch();
  const std::optional<std::size_t> array = launch.array_named(finding.array);
  if (!array || !input.race_check) return std::nullopt;
  const ArrayRaces& seen = input.race_check->arrays[*array];
  if (!seen.conflict) return std::nullopt;
  return Race{*seen.conflict, seen.writes_collide,
              input.counts.arrays[*array].written_across_blocks.count == 0 &&
                  launch.block_of(seen.conflict->earlier.thread) == launch.block_of(seen.conflict->later.thread)};
}

/// Returns the edit that makes a call of atomicAdd of the statement `A[k] += x;`, `A[k]++;`, `*A += x;` or `A++;`.
std::optional<TextEdit> as_atomic(const Syntax& syntax, int line, std::string_view array) {
  for (const Node* node : nodes_of_statement(syntax, line)) {
    const bool increments = node->is(Node::Kind::unary, "++");
    if ((!increments && !node->is(Node::Kind::binary, "+=")) || !node->is_written || !node->parent()->is_statement())
      continue;
    const std::vector<const Node*> operands = node->children();
    const Node& target = *operands.front();
    // `(*A)++` has brackets.
    const Node& place = target.kind == Node::Kind::other && target.size > 1 ? target.first_child() : target;
    if (array_in(place) != array && place.path() != array) continue;
    const std::string address =
        place.is(Node::Kind::unary, "*") ? syntax.quoted(place.first_child().range) : "&" + syntax.quoted(place.range);
    return TextEdit{node->range, fmt::format("atomicAdd({}, {})", address,
                                             increments ? "1" : syntax.quoted(operands.back()->range))};
  }
  return std::nullopt;
}

/// Returns the statements that a barrier might follow: those from line `low` on, and a few past line `high`.
std::vector<const Node*> places_for_barrier(const Syntax& syntax, int low, int high) {
  constexpr std::size_t most_after = 4;
  std::vector<const Node*> places;
  const std::vector<const Node*> start = nodes_of_statement(syntax, low);
  const Node* function = start.empty() ? nullptr : start.back()->enclosing(Node::Kind::function);
  if (function == nullptr) return places;
  for (const Node& node : function->subtree().subspan(1)) {
    if (node.parent()->kind == Node::Kind::block && syntax.lines_in(node.range).last >= low) places.push_back(&node);
  }
  std::ranges::stable_sort(places, {}, [](const Node* node) { return node->range.end; });
  const auto between =
      std::ranges::count_if(places, [&](const Node* node) { return syntax.lines_in(node->range).last < high; });
  places.resize(std::min(places.size(), between + most_after));
  return places;
}

int depth_of(const Node& node) { return node.parent() == nullptr ? 0 : 1 + depth_of(*node.parent()); }

}  // namespace

bool stride_of_one_block(const CheckInput& input, Finding& finding) {
  const std::optional<Race> race = race_of(input, finding);
  const Syntax& syntax = *input.program().syntax;
  const std::vector<const Node*> nodes = nodes_of_statement(syntax, finding.line);
  if (!race || race->in_one_block || nodes.empty()) return false;
  for (const Node* loop = nodes.back(); (loop = loop->enclosing(Node::Kind::loop)) != nullptr;) {
    const Node* increment = loop->child(Node::Role::increment);
    const Node* step =
        increment != nullptr && increment->is(Node::Kind::binary, "+=") ? increment->children().back() : nullptr;
    if (step == nullptr || step->path() != "blockDim.x") continue;
    finding.cause =
        "The loop steps by one block's threads, and not the grid's, so it runs into the next block's elements.";
    if (step->is_written)
      offer_edit(finding, "Step by blockDim.x * gridDim.x", syntax, {{step->range, "blockDim.x * gridDim.x"}});
    return true;
  }
  return false;
}

bool missing_fence(const CheckInput& input, Finding& finding) {
  const std::optional<Race> race = race_of(input, finding);
  if (!race) return false;
  const ThreadAccess& earlier = race->conflict.earlier;
  const std::vector<Instruction>& code = input.program().code.instructions;
  // A lock is given up, or a flag is raised, by an atomic soon after the write.
  const auto signal = std::ranges::find_if(code, [&](const Instruction& each) {
    return each.line > earlier.line && each.role == Role::access && each.opcode != "ld" &&
           (each.is_atomic() || each.has("volatile"));
  });
  const bool hands_over =
      input.program().code.spins() ||
      (!race->in_one_block && signal != code.end() && signal->is_atomic() && race->conflict.later.line > signal->line);
  if (signal == code.end() || !hands_over) return false;
  finding.cause = fmt::format(
      "An atomic or a flag alone puts no other access in order. It needs __threadfence() between lines {} and {}.",
      earlier.line, signal->line);
  const Syntax& syntax = *input.program().syntax;
  for (const Node* place : places_for_barrier(syntax, earlier.line, signal->line) | std::views::reverse) {
    if (syntax.lines_in(place->range).last < signal->line)
      offer_edit(finding, "Add __threadfence()", syntax, {insertion_after(syntax, *place, "__threadfence();")});
  }
  return true;
}

bool update_not_atomic(const CheckInput& input, Finding& finding) {
  const std::optional<Race> race = race_of(input, finding);
  if (!race || !race->writes_collide || race->conflict.earlier.line != finding.line || finding.line < 1) return false;
  const Syntax& syntax = *input.program().syntax;
  const std::optional<TextEdit> atomic = as_atomic(syntax, finding.line, finding.array);
  const bool reads =
      race->conflict.earlier.access == record::Access::read || race->conflict.later.access == record::Access::read;
  if (!atomic && !reads) return false;
  finding.cause =
      "An update is a read and then a write, so threads that update one element lose each other's sums. It needs an "
      "atomic, such as atomicAdd.";
  if (atomic) offer_edit(finding, "Use atomicAdd", syntax, {*atomic});
  return true;
}

bool missing_barrier(const CheckInput& input, Finding& finding) {
  const std::optional<Race> race = race_of(input, finding);
  if (!race || !race->in_one_block) return false;
  const auto& [element, earlier, later, harmful] = race->conflict;
  if (earlier.line == later.line && race->writes_collide) return false;
  const auto [low, high] = std::minmax(earlier.line, later.line);
  const bool has_one_between =
      std::ranges::any_of(input.program().code.instructions, [from = low, to = high](const Instruction& each) {
        return each.role == Role::barrier && each.line > from && each.line < to;
      });
  finding.cause =
      has_one_between
          ? fmt::format("A __syncthreads() is missing after line {}, before the loop comes round to line {} again.",
                        high, low)
      : low == high
          ? fmt::format("No __syncthreads() comes between one thread's read and another's write on line {}.", low)
          : fmt::format("A __syncthreads() is missing between lines {} and {}.", low, high);
  const Syntax& syntax = *input.program().syntax;
  std::vector<const Node*> places = places_for_barrier(syntax, low, high);
  // A barrier that only some threads reach may seem to work here, and hang on a GPU.
  std::erase_if(places,
                [&](const Node* place) { return divergent_condition_around(*place, input.program()) != nullptr; });
  const Node* condition = divergent_condition_around(low, high, input.program());
  const Launch& launch = input.launch();
  if (condition != nullptr && !has_one_between) {
    const bool in_one_warp = launch.warp_of(earlier.thread) == launch.warp_of(later.thread);
    finding.cause += fmt::format(" It cannot go inside the test of {}, which only some threads pass.",
                                 syntax.quoted(condition->range));
    if (in_one_warp && std::ranges::any_of(condition->subtree(), [&](const Node& node) {
          return is_any_of(node.range.in(syntax.text), {"32", "warpSize"});
        }))
      finding.cause =
          "The lanes of a warp need not run in step. Use __shfl_down_sync, or put __syncwarp() between each read and "
          "the next write.";
  }
  // The barrier belongs between the two lines, or after both if a loop comes round. The whole block is most likely to
  // reach the outermost place.
  std::ranges::stable_sort(places, {}, [&](const Node* place) {
    return std::pair((syntax.lines_in(place->range).last >= high) != has_one_between, depth_of(*place));
  });
  for (const Node* place : places) {
    const std::span<const TextRange> rest = syntax.tokens_in({place->range.end, place->parent()->range.end});
    if (!rest.empty())
      offer_edit(finding, fmt::format("Add __syncthreads() before line {}", syntax.line_of(rest.front().begin)), syntax,
                 {insertion_after(syntax, *place, "__syncthreads();")});
  }
  return true;
}

bool blocks_unordered(const CheckInput& input, Finding& finding) {
  const std::optional<Race> race = race_of(input, finding);
  if (!race || race->in_one_block || race->writes_collide) return false;
  finding.cause =
      "Blocks run in any order, and __syncthreads() joins only one. Write to a second array, or launch twice.";
  return true;
}

}  // namespace gridscope
