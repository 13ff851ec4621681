#include "app/analysis/findings.hpp"
#include "app/analysis/names.hpp"
#include "app/base/words.hpp"

namespace gridscope {
namespace {

/// As a stencil's border is.
bool unwritten_is_symmetric(const Trace& trace, std::size_t array) {
  const auto marks = trace.summary->arrays[array].marks.span().first(trace.launch->arrays[array].elements());
  return std::equal(marks.begin(), marks.end(), marks.rbegin(),
                    [](record::Mark a, record::Mark b) { return record::was_written(a) == record::was_written(b); });
}

/// As a reduction's input is.
bool as_large_array_is_read(const Trace& trace, const Counts& counts, Count elements) {
  for (std::size_t i = 0; i < counts.arrays.size(); ++i) {
    if (counts.arrays[i].read >= elements && counts.arrays[i].read == trace.launch->arrays[i].elements()) return true;
  }
  return false;
}

}  // namespace

void check_uncovered(const Trace& trace, const Counts& counts, Findings& findings) {
  const Launch& launch = *trace.launch;
  for (std::size_t i = 0; i < launch.arrays.size(); ++i) {
    const Array& array = launch.arrays[i];
    const Group& unwritten = counts.arrays[i].unwritten;
    if (counts.arrays[i].written.count == 0 || unwritten.count == 0) continue;
    const bool looks_meant = counts.arrays[i].stored == 0 || as_large_array_is_read(trace, counts, array.elements()) ||
                             unwritten_is_symmetric(trace, i);
    std::string message =
        fmt::format("{} of the {} elements of {} {} never written{} {}.", grouped(unwritten.count),
                    grouped(array.elements()), array.name, agreeing(unwritten.count, "is", "are"),
                    agreeing(unwritten.count, ":", ", starting at"), element_name(array, unwritten.first));
    if (!looks_meant && launch.threads() < array.elements()) {
      message += fmt::format(" The launch has only {}.", counted(launch.threads(), "thread"));
    }
    findings.push_back({.kind = "uncovered",
                        .severity = looks_meant ? Severity::note : Severity::warning,
                        .message = std::move(message),
                        .array = array.name,
                        .count = unwritten.count,
                        .unit = "elements"});
  }
}

}  // namespace gridscope
