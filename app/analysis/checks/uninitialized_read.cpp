#include <fmt/format.h>

#include "app/analysis/findings.hpp"
#include "app/analysis/text/names.hpp"
#include "app/base/words.hpp"

namespace gridscope {

void check_uninitialized_reads(const CheckInput& input, Findings& findings) {
  if (!input.race_check) return;
  const Launch& launch = input.launch();
  for (std::size_t i = 0; i < launch.arrays.size(); ++i) {
    const Array& array = launch.arrays[i];
    const ArrayRaces& seen = input.race_check->arrays[i];
    const Count threads = seen.uninitialised_readers;
    if (threads == 0) continue;
    findings.push_back({.kind = FindingKind::uninitialized_read,
                        .message = fmt::format("{}{} {} from {} what no thread has written. The first is {}, at {}.",
                                               input.race_check->complete ? "" : "At least ",
                                               counted(threads, "thread"), agreeing(threads, "reads", "read"),
                                               array.name, thread_name(launch, seen.uninitialised_read.thread),
                                               element_name(array, seen.uninitialised_element)),
                        .line = seen.uninitialised_read.line,
                        .array = array.name,
                        .count = threads,
                        .thread = seen.uninitialised_read.thread,
                        .element = seen.uninitialised_element,
                        .cause = "Shared memory does not start at zero: it holds whatever was there before."});
  }
}

}  // namespace gridscope
