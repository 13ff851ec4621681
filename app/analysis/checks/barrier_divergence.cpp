#include <fmt/format.h>

#include "app/analysis/findings.hpp"
#include "app/analysis/text/names.hpp"
#include "app/base/words.hpp"

namespace gridscope {

void check_barrier_divergence(const CheckInput& input, Findings& findings) {
  if (!input.race_check || input.race_check->watched.splits.blocks == 0) return;
  const auto& [blocks, threads] = input.race_check->watched.splits;
  const auto& [first, second] = threads;
  const bool skips = second.line == 0;
  const std::string other = skips                       ? "goes past it and works on"
                            : first.line == second.line ? "waits by way of another call"
                                                        : fmt::format("waits on line {}", second.line);
  findings.push_back(
      {.kind = FindingKind::barrier_divergence,
       .message =
           fmt::format("In {}, {}. {} waits on line {} while {} {}. A real GPU may hang, or let them pass too early.",
                       counted(blocks, "block"),
                       skips ? "only some threads come to a barrier" : "threads wait at different barriers",
                       capitalised(thread_name(input.launch(), first.thread)), first.line,
                       thread_name(input.launch(), second.thread), other),
       .line = skips ? first.line : std::min(first.line, second.line),
       .count = blocks,
       .thread = second.thread,
       .cause = "A __syncthreads() is inside a branch or a loop that the block's threads do not all take alike."});
}

}  // namespace gridscope
