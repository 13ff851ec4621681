#include "tests/engine/instructions/cases.hpp"

namespace gridscope::testing::instructions {

std::vector<Case> comparison_cases() {
  return {
      {"setp.lt.s32 %p, %ra, %rb", 1, {s(-1), 0}},
      {"setp.lt.u32 %p, %ra, %rb", 0, {s(-1), 0}},
      {"setp.le.s64 %p, %da, %db", 1, {5, 5}},
      {"setp.gt.s16 %p, %ha, %hb", 0, {0x8000, 1}},
      {"setp.hs.u32 %p, %ra, %rb", 1, {5, 5}},
      {"setp.eq.f32 %p, %ra, %rb", 1, {f(0.0F), f(-0.0F)}},
      {"setp.ne.f32 %p, %ra, %rb", 0, {nan, f(1)}},
      {"setp.neu.f32 %p, %ra, %rb", 1, {nan, f(1)}},
      {"setp.ge.f32 %p, %ra, %rb", 0, {nan, f(1)}},
      {"setp.geu.f32 %p, %ra, %rb", 1, {nan, f(1)}},
      {"setp.ltu.f64 %p, %da, %db", 0, {d(2), d(1)}},
      {"setp.nan.f32 %p, %ra, %rb", 1, {f(1), nan}},
      {"setp.ne.s32 %q, %rc, 0; selp.b32 %r, %ra, %rb, %q", 2, {1, 2, 0}},
      {"setp.gt.ftz.f32 %p, %ra, %rb", 0, {1, 0}},
      {"setp.lo.u32 %p, %ra, %rb", 0, {s(-1), 1}},
      {"setp.ls.u32 %p, %ra, %rb", 1, {1, 1}},
      {"setp.hi.u64 %p, %da, %db", 1, {l(-1), 1}},
      {"setp.equ.f32 %p, %ra, %rb", 1, {nan, f(1)}},
      {"setp.leu.f32 %p, %ra, %rb", 0, {f(2), f(1)}},
      {"setp.gtu.f32 %p, %ra, %rb", 1, {f(1), nan}},
      {"setp.num.f32 %p, %ra, %rb", 0, {nan, f(1)}},
      {"setp.lt.and.s32 %p, %ra, %rb, %q", 0, {1, 2, 0}},
      {"setp.lt.and.s32 %p, %ra, %rb, !%q", 1, {1, 2, 0}},
      {"setp.lt.xor.s32 %p, %ra, %rb, %q", 0, {1, 2, 1}},
      {"setp.lt.s32 %s|%p, %ra, %rb", 1, {2, 1}},
      {"setp.lt.or.s32 %s|%p, %ra, %rb, %q", 1, {1, 2, 1}},
      {"mov.pred %p, 0; @%q setp.lt.s32 %q|%p, %ra, %rb", 1, {2, 1, 1}},
      {"set.lt.u32.s32 %r, %ra, %rb", s(-1), {s(-1), 0}},
      {"set.gt.f32.f64 %r, %da, %db", f(1), {d(2), d(1)}},
      {"set.eq.and.s32.b32 %r, %ra, %ra, %q", 0, {5, 0, 0}},
      {"slct.b32.s32 %r, %ra, %rb, %rc", 2, {1, 2, s(-1)}},
      {"slct.b64.f32 %d, %da, %db, %rc", 1, {1, 2, f(-0.0F)}},
      {"slct.b32.f32 %r, %ra, %rb, %rc", 2, {1, 2, nan}},
      {"slct.ftz.b32.f32 %r, %ra, %rb, %rc", 1, {1, 2, int_min + 1}},
      {"testp.finite.f32 %p, %ra", 0, {nan}},
      {"testp.infinite.f32 %p, %ra", 1, {infinity | int_min}},
      {"testp.number.f32 %p, %ra", 1, {infinity}},
      {"testp.notanumber.f64 %p, %da", 1, {l(-1)}},
      {"testp.normal.f32 %p, %ra", 0, {1}},
      {"testp.normal.f32 %p, %ra", 1, {0}},
      {"testp.subnormal.f64 %p, %da", 1, {1}},
  };
}

}  // namespace gridscope::testing::instructions
