#include <fmt/format.h>

#include "app/analysis/findings.hpp"
#include "app/analysis/text/names.hpp"
#include "app/base/words.hpp"

namespace gridscope {

void check_barrier_divergence(const CheckInput& input, Findings& findings) {
  if (!input.race_check || input.race_check->split_blocks == 0) return;
  const Count blocks = input.race_check->split_blocks;
  const auto& [first, second] = input.race_check->split;
  const std::string other =
      first.line == second.line ? "by way of another call" : fmt::format("on line {}", second.line);
  findings.push_back(
      {.kind = FindingKind::barrier_divergence,
       .message =
           fmt::format("In {}, threads wait at different barriers. {} waits on line {} while {} waits {}. A real "
                       "GPU may hang, or let them pass too early.",
                       counted(blocks, "block"), capitalised(thread_name(input.launch(), first.thread)), first.line,
                       thread_name(input.launch(), second.thread), other),
       .line = std::min(first.line, second.line),
       .count = blocks,
       .thread = second.thread,
       .cause = "A __syncthreads() is inside a branch or a loop that the block's threads do not all take alike."});
}

}  // namespace gridscope
