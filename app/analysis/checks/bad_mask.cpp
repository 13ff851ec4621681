#include <fmt/format.h>

#include "app/analysis/findings.hpp"
#include "app/analysis/text/names.hpp"
#include "app/base/words.hpp"

namespace gridscope {

void check_masks(const CheckInput& input, Findings& findings) {
  if (!input.race_check || input.race_check->watched.bad_masks.threads == 0) return;
  const BadMasks& bad = input.race_check->watched.bad_masks;
  struct Wording {
    std::string_view one;
    std::string_view several;
    std::string_view cause;
  };
  constexpr auto wordings = std::to_array<Wording>({
      {"uses a shuffled value from a lane that takes no part", "use shuffled values from lanes that take no part",
       "A lane that has left, or is past the block's end, has no value to give. Let all 32 lanes make the call."},
      {"waits for lanes of its mask that never come", "wait for lanes of their mask that never come",
       "The call is in a branch that only some lanes of the mask take, and a real GPU may hang. Move it out of the "
       "branch."},
      {"calls a warp function with a mask that leaves it out", "call a warp function with a mask that leaves them out",
       "The mask needs a bit for each lane that makes the call. For a whole warp that is 0xffffffff."},
  });
  const Wording& wording = wordings[static_cast<std::size_t>(bad.reason)];
  findings.push_back(
      {.kind = FindingKind::bad_mask,
       .message =
           fmt::format("{} {}. The first is {}. Its mask is {:#010x}, and the lanes that make the call are {:#010x}.",
                       counted(bad.threads, "thread"), agreeing(bad.threads, wording.one, wording.several),
                       thread_name(input.launch(), bad.thread), bad.mask, bad.callers),
       .line = bad.line,
       .count = bad.threads,
       .thread = bad.thread,
       .cause = std::string(wording.cause)});
}

}  // namespace gridscope
