#include <fmt/format.h>

#include "app/analysis/findings.hpp"
#include "app/analysis/text/names.hpp"
#include "app/base/words.hpp"

namespace gridscope {
namespace {

std::string_view verb_of(const ThreadAccess& access) {
  return access.access == record::Access::read    ? "reads"
         : access.access == record::Access::write ? "writes"
                                                  : "atomically updates";
}

std::string sentence_of(const Launch& launch, const Array& array, const Conflict& conflict) {
  const auto& [element, earlier, later, harmful] = conflict;
  const std::string first = capitalised(thread_name(launch, earlier.thread));
  const std::string second = thread_name(launch, later.thread);
  if (earlier.line == later.line && earlier.access == later.access) {
    return fmt::format("{} and {} both write {}{}.", first, second, element_name(array, element),
                       harmful ? ", and either may come last" : ", with the same value");
  }
  return fmt::format("{} {} {} on line {} and {} {} it on line {}, and either may come first.", first, verb_of(earlier),
                     element_name(array, element), earlier.line, second, verb_of(later), later.line);
}

}  // namespace

void check_races(const CheckInput& input, Findings& findings) {
  if (!input.race_check) return;
  const Launch& launch = input.launch();
  for (std::size_t i = 0; i < launch.arrays.size(); ++i) {
    const Array& array = launch.arrays[i];
    const ArrayRaces& seen = input.race_check->arrays[i];
    if (seen.racy_elements == 0) continue;
    Finding finding{.kind = FindingKind::race,
                    .severity = seen.conflict && !seen.conflict->harmful ? Severity::warning : Severity::error,
                    .message = fmt::format("Threads race on {}{} of {}.", input.race_check->complete ? "" : "at least ",
                                           counted(seen.racy_elements, "element"), array.name),
                    .array = array.name,
                    .count = seen.racy_elements};
    if (seen.conflict) {
      finding.message += " " + sentence_of(launch, array, *seen.conflict);
      finding.line = seen.conflict->later.line;
      finding.thread = seen.conflict->later.thread;
      finding.element = seen.conflict->element;
    } else {
      // The race check ended before it found a conflict, but the record shows that two blocks share this element.
      finding.element = input.counts.arrays[i].written_across_blocks.first;
      finding.thread = record::owner_of(input.trace.mark_of(i, *finding.element));
      finding.message +=
          fmt::format(" Different blocks touch {}, and one writes it.", element_name(array, *finding.element));
    }
    findings.push_back(std::move(finding));
  }
}

}  // namespace gridscope
