#include "app/analysis/findings.hpp"
#include "app/analysis/text/names.hpp"
#include "app/base/words.hpp"

namespace gridscope {
namespace {

/// Returns whether the unwritten part is the same from both ends, as a stencil's border is.
bool unwritten_is_symmetric(const Trace& trace, std::size_t array) {
  const Count elements = trace.launch->arrays[array].elements();
  const PackedMarks& marks = trace.summary->arrays[array].marks;
  const auto unwritten = [](record::Mark mark) { return !record::was_written(mark); };
  for (Count begin = 0, end = 0; begin < elements; begin = end) {
    const auto [kind, alike_until] = marks.kind_from(begin);
    end = std::min(alike_until, elements);
    if (record::was_written(kind) && marks.find({elements - end, elements - begin}, unwritten)) return false;
  }
  return true;
}

/// Returns whether gridscope's guess may have caused the gap: the array is longer than guessed, or it has at most one
/// result for each block.
bool guess_explains_gap(const CheckInput& input, std::size_t array) {
  const Launch& launch = input.launch();
  const ArrayCounts& counts = input.counts.arrays[array];
  const bool one_for_each_block = counts.written.last < launch.blocks() && counts.multi_written.count == 0 &&
                                  input.counts.threads(is_active).count > launch.blocks();
  return launch.arrays[array].guessed && (one_for_each_block || excused_by_guess(input, launch.arrays[array]) > 0);
}

/// If only the start of an output is written, the output may just be shorter than gridscope guessed.
std::vector<Change> answers_for(const Array& array, const Group& written) {
  if (!array.guessed || written.last + 1 != written.count) return {};
  return {
      {fmt::format("Make {} {} long", array.name, grouped(written.count)),
       [name = array.name, size = std::to_string(written.count)](Scene& scene) { scene.array_sizes[name] = size; }}};
}

/// Returns whether the kernel reads all of an array of at least `elements` elements, as a reduction does.
bool as_large_array_is_read(const Trace& trace, const Counts& counts, Count elements) {
  for (std::size_t i = 0; i < counts.arrays.size(); ++i) {
    if (counts.arrays[i].read >= elements && counts.arrays[i].read == trace.launch->arrays[i].elements()) return true;
  }
  return false;
}

/// Returns whether the kernel folds the array onto its own first part, as a reduction in place does.
bool is_folded(const ArrayCounts& counts) {
  return 2 * counts.read >= 3 * counts.written.count && counts.untouched.count <= 1;
}

/// Returns whether the array looks like flags, which the host clears and the kernel only raises: there is a store for
/// each element, and the kernel's own conditions leave some out.
bool stores_are_optional(const CheckInput& input, std::size_t array) {
  const ArrayCounts& counts = input.counts.arrays[array];
  const Count elements = input.launch().arrays[array].elements();
  if (!input.launch().arrays[array].preset || counts.multi_written.count > 0) return false;
  const Count threads = input.counts.threads(is_active).count;
  const Count stores = std::ranges::count(input.program().code.accesses, record::Access::write, &AccessSite::access);
  const bool spans_it = counts.read == 0 && counts.written.last + 1 == elements;
  return threads >= elements || (spans_it && threads * stores >= elements);
}

/// Returns whether the array only receives one result, such as a sum. That is not so where a launch of one thread does
/// the first element of many.
bool holds_one_result(const CheckInput& input, std::size_t array) {
  const Group& written = input.counts.arrays[array].written;
  const bool gathers = std::ranges::any_of(input.counts.arrays, [](const ArrayCounts& each) { return each.read > 1; });
  return written.count == 1 && written.first == 0 && input.counts.arrays[array].multi_written.count == 0 &&
         (gathers || input.program().parts_read == 0 || input.launch().arrays[array].guessed);
}

/// Returns whether the kernel takes arrays and has no access at all, as a template that is yet to be filled in.
bool is_empty(const Program& program) {
  const auto does_something = [](const Instruction& each) {
    return (each.role == Role::access && !each.hidden) || each.role == Role::print || each.role == Role::trap;
  };
  return std::ranges::any_of(program.parameters, [](const Parameter& each) { return each.element.has_value(); }) &&
         program.conditions.empty() && std::ranges::none_of(program.code.instructions, does_something);
}

}  // namespace

void check_uncovered(const CheckInput& input, Findings& findings) {
  const Trace& trace = input.trace;
  const Counts& counts = input.counts;
  const Launch& launch = *trace.launch;
  if (is_empty(input.program())) {
    findings.push_back({.kind = FindingKind::uncovered,
                        .message = fmt::format("{} reads and writes none of its arrays.", input.program().name)});
  }
  for (std::size_t i = 0; i < launch.arrays.size(); ++i) {
    const Array& array = launch.arrays[i];
    const Group& unwritten = counts.arrays[i].unwritten;
    if (!array.users || counts.arrays[i].written.count == 0 || unwritten.count == 0 || holds_one_result(input, i))
      continue;
    const bool looks_meant = array.partial || counts.arrays[i].stored == 0 || is_folded(counts.arrays[i]) ||
                             as_large_array_is_read(trace, counts, array.elements()) ||
                             unwritten_is_symmetric(trace, i) || guess_explains_gap(input, i) ||
                             stores_are_optional(input, i);
    std::string message = fmt::format(
        "{} of the {} elements of {} {} never written{} {}.", grouped(unwritten.count),
        grouped(unwritten.count + counts.arrays[i].written.count), array.name, agreeing(unwritten.count, "is", "are"),
        agreeing(unwritten.count, ":", ", starting at"), element_name(array, unwritten.first));
    if (array.partial) message += " Other launches of the program write it too.";
    if (!looks_meant && launch.threads() < array.elements()) {
      message += fmt::format(" The launch has only {}.", counted(launch.threads(), "thread"));
    }
    findings.push_back({.kind = FindingKind::uncovered,
                        .severity = looks_meant ? Severity::note : Severity::warning,
                        .message = std::move(message),
                        .array = array.name,
                        .count = unwritten.count,
                        .element = unwritten.first,
                        .answers = looks_meant ? answers_for(array, counts.arrays[i].written) : std::vector<Change>()});
  }
}

}  // namespace gridscope
