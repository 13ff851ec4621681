#include "tests/engine/instructions/cases.hpp"

namespace gridscope::testing::instructions {

std::vector<Case> control_cases() {
  return {
      {"mov.b32 %r, 1; @%q bra $taken; mov.b32 %r, 2; $taken: add.s32 %r, %r, 10", 11, {0, 0, 1}},
      {"mov.b32 %r, 1; @%q bra $passed; mov.b32 %r, 2; $passed: add.s32 %r, %r, 10", 12, {0, 0, 0}},
      {"st.u64 [%m], %db; exit; mov.b32 %r, 0", 9, {5, 9}},
      {"st.u64 [%m], %db; trap; mov.b32 %r, 0", 9, {5, 9}},
      {"mov.b32 %r, %ra; nanosleep.u32 %r", 5, {5}},
      {"mov.b32 %r, %ra; bar.sync 0; barrier.sync.aligned 0; bar.warp.sync 1", 5, {5}},
      {"bar.red.popc.u32 %r, 0, %q", 1, {0, 0, 1}},
      {"bar.red.and.pred %p, 0, !%q", 0, {0, 0, 1}},
      {"barrier.red.or.pred %p, 0, %q", 1, {0, 0, 1}},
      {"activemask.b32 %r", 1, {}},
      {"shfl.sync.idx.b32 %r, %ra, 0, 31, 1", 5, {5}},
      {"shfl.sync.bfly.b32 %t|%p, %ra, 0, 31, 1", 1, {5}},
      {"shfl.sync.up.b32 %t|%p, %ra, 1, 0, 1", 0, {5}},
      {"vote.sync.ballot.b32 %r, !%q, 1", 1, {0, 0, 0}},
      {"vote.sync.all.pred %p, %q, -1", 1, {0, 0, 1}},
      {"match.all.sync.b64 %t|%p, %da, 1", 1, {5}},
  };
}

}  // namespace gridscope::testing::instructions
