#include <fmt/format.h>

#include "app/analysis/findings.hpp"
#include "app/analysis/text/names.hpp"
#include "app/base/words.hpp"
#include "app/source/statements.hpp"

namespace gridscope {
namespace {

std::string_view effect_of(ValueUse use) {
  constexpr std::array effects = {"goes into a result", "is printed", "decides a branch", "goes into an address"};
  return effects[static_cast<std::size_t>(use)];
}

/// Returns the name of the one variable on the line that is declared without a value, if there is only one.
std::string variable_without_value(const Syntax& syntax, int line) {
  NameSet names;
  for (const Node* node : nodes_of_statement(syntax, line)) {
    const Node* function = node->kind == Node::Kind::name ? node->enclosing(Node::Kind::function) : nullptr;
    const auto declares_it = [&](const Node& each) {
      return each.is(Node::Kind::variable, node->name) && each.size == 1;
    };
    if (function != nullptr && std::ranges::any_of(function->subtree(), declares_it)) names.insert(node->name);
  }
  return names.size() == 1 ? *names.begin() : "";
}

/// A read that comes before another thread's write is a race, and is reported as that.
bool is_part_of_race(const RaceCheck& race_check, std::size_t array) {
  const std::optional<Conflict>& conflict = race_check.arrays[array].conflict;
  return conflict && conflict->harmful && !race_check.arrays[array].writes_collide;
}

/// Returns false if the kernel has written over all that it made of the values.
bool has_consequence(const WatchRecord& watched, record::Region source) {
  return watched.unset_uses.at(source).surest != ValueUse::result ||
         std::ranges::any_of(watched.left_unset,
                             [&](const auto& each) { return each.second.results.contains(source); });
}

std::string_view cause_in(record::Space space) {
  if (space == record::Space::shared)
    return "Shared memory does not start at zero: it holds whatever was there before.";
  if (space == record::Space::global)
    return "New device memory does not start at zero. Copy the data in, or call cudaMemset.";
  return "A variable does not start at zero. Give it a value on every path.";
}

}  // namespace

void check_uninitialized_reads(const CheckInput& input, Findings& findings) {
  if (!input.race_check) return;
  const Launch& launch = input.launch();
  for (const auto& [source, uses] : input.race_check->watched.unset_uses) {
    const std::optional<std::size_t> position = launch.array_in(source);
    if ((position && is_part_of_race(*input.race_check, *position)) ||
        !has_consequence(input.race_check->watched, source))
      continue;
    const Array* array = position ? &launch.arrays[*position] : nullptr;
    Finding finding{
        .kind = FindingKind::uninitialized_read,
        .line = uses.read_line,
        .array = array != nullptr ? array->name : variable_without_value(*input.program().syntax, uses.read_line),
        .count = uses.threads,
        .thread = uses.thread,
        .cause = std::string(cause_in(array != nullptr ? array->space : record::Space::local))};
    if (array != nullptr && uses.offset && source != record::heap_region)
      finding.element = *uses.offset / array->element.bytes;
    const std::string what = array != nullptr ? fmt::format("values of {} that nothing has set", array->name)
                                              : fmt::format("{} before it has a value",
                                                            finding.array.empty() ? "a variable" : finding.array);
    finding.message =
        fmt::format("{} {} {}. The first is {}{}, where the value {}{}.", counted(uses.threads, "thread"),
                    agreeing(uses.threads, "uses", "use"), what, thread_name(launch, uses.thread),
                    finding.element ? ", at " + element_name(*array, *finding.element) : "", effect_of(uses.use),
                    uses.use_line == uses.read_line ? "" : fmt::format(" on line {}", uses.use_line));
    finding.harms_only_results =
        array != nullptr && array->users && array->space == record::Space::global && uses.surest == ValueUse::result;
    findings.push_back(std::move(finding));
  }
}

}  // namespace gridscope
