#include <fmt/format.h>

#include "app/analysis/findings.hpp"
#include "app/analysis/text/names.hpp"
#include "app/base/words.hpp"

namespace gridscope {

void check_unread(const CheckInput& input, Findings& findings) {
  const Launch& launch = input.launch();
  for (std::size_t i = 0; i < launch.arrays.size(); ++i) {
    const Array& array = launch.arrays[i];
    const ArrayCounts& counts = input.counts.arrays[i];
    const Group& unread = counts.untouched;
    // A library's table is no input of the user's.
    const Syntax& syntax = *input.program().syntax;
    const bool is_table = array.region >= record::frame_region && !syntax.has_token(syntax.whole(), array.name);
    if (is_table || counts.read == 0 || counts.written.count > 0 || unread.count == 0) continue;
    findings.push_back(
        {.kind = FindingKind::unread,
         .message = fmt::format("{} of the {} elements of {} {} never read{} {}.", grouped(unread.count),
                                grouped(unread.count + counts.read), array.name, agreeing(unread.count, "is", "are"),
                                agreeing(unread.count, ":", ", starting at"), element_name(array, unread.first)),
         .array = array.name,
         .count = unread.count,
         .element = unread.first});
  }
}

}  // namespace gridscope
