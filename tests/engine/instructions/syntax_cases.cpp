// These cases have PTX that the compiler never writes, but that inline PTX may have.

#include "tests/engine/instructions/cases.hpp"

namespace gridscope::testing::instructions {

std::vector<Case> syntax_cases() {
  return {
      {"ld.u32 %r, [%m+4*2]", 9, {5, 9}},
      {"ld.u32 %r, [%m+4+12]", 7, {5, 9, 7}},
      {"mov.u32 %r, WARP_SZ-1", 31, {}},
      {"mov.u32 %r, (1<<4) | 0xF0 & ~0xCC ^ 1", 0x31, {}},
      {"mov.f32 %r, 0d3FF8000000000000", f(1.5F), {}},
      {"mov.f64 %d, -0d3FF8000000000000", d(-1.5), {}},
      {"add.f32.rn %r, %ra, 2.5e-1", f(1.25F), {f(1)}},
      {"mul .f32 %r, .5, 1E+3", f(500), {}},
      {"slct.f32.s32 %r, 1.5, 2.5, %ra", f(2.5F), {s(-1)}},
      {"cvt.rn.f32.f64 %r, 0.1", f(0.1F), {}},
      {"mov.pred %p, 2", 1, {}},
      {"selp.u32 %r, 7, 9, 2", 7, {}},
      {"{ .reg.b32 own; mov.b32 own, %ra; add.s32 %r, own, 1; } mov.b32 %t, 0", 6, {5}},
      {"mov.u16 %ha, 3; cvt.u8.u16 %b3, %ha; { .reg .b32 %b<2>; cvt.u32.u8 %r, %b3; } mov.b32 %t, 0", 3, {}},
      {"mov.b32 %r, 1; { bra over; mov.b32 %r, 2; over: add.s32 %r, %r, 10; } "
       "{ bra over; mov.b32 %r, 3; over: add.s32 %r, %r, 100; } mov.b32 %t, 0",
       111,
       {}},
      {"{ .shared .b32 cell; st.shared.b32 [cell], 1; { .shared .b32 cell; st.shared.b32 [cell], 2; } "
       "ld.shared.b32 %r, [cell]; } mov.b32 %t, 0",
       1,
       {}},
  };
}

}  // namespace gridscope::testing::instructions
