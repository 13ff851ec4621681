#include "app/analysis/findings.hpp"
#include "app/analysis/text/names.hpp"
#include "app/base/words.hpp"

namespace gridscope {

void check_idle_blocks(const CheckInput& input, Findings& findings) {
  const Trace& trace = input.trace;
  const Counts& counts = input.counts;
  const Launch& launch = *trace.launch;
  const Group& idle = counts.idle_blocks;
  if (idle.count == 0) return;
  findings.push_back(
      {.kind = FindingKind::idle_blocks,
       .message = fmt::format("{} of {} {} idle: every thread of {} is filtered. The first is {}.", grouped(idle.count),
                              counted(launch.blocks(), "block"), agreeing(idle.count, "is", "are"),
                              agreeing(idle.count, "it", "them"), block_name(launch, idle.first)),
       .count = idle.count,
       .thread = idle.first * launch.block_size()});
}

}  // namespace gridscope
