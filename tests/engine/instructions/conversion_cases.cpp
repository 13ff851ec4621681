#include "tests/engine/instructions/cases.hpp"

namespace gridscope::testing::instructions {

std::vector<Case> conversion_cases() {
  return {
      {"cvt.s64.s32 %d, %ra", l(-5), {s(-5)}},
      {"cvt.u64.u32 %d, %ra", 0xfffffffb, {s(-5)}},
      {"cvt.s32.s8 %r, %ra", s(-128), {0x180}},
      {"cvt.rn.f32.s32 %r, %ra", f(-16777216), {s(-16777217)}},
      {"cvt.rn.f64.u64 %d, %da", d(0x1p64), {l(-1)}},
      {"cvt.rzi.s32.f32 %r, %ra", s(-2), {f(-2.9F)}},
      {"cvt.rzi.s32.f32 %r, %ra", 0x7fffffff, {f(1e20F)}},
      {"cvt.rzi.u32.f64 %r, %da", 0, {d(-3)}},
      {"cvt.rzi.s32.f32 %r, %ra", 0, {nan}},
      {"cvt.rzi.s64.f32 %d, %ra", Bits{1} << 63, {nan}},
      {"cvt.rzi.s32.f64 %r, %da", int_min, {0x7ff8000000000000}},
      {"cvt.rni.s32.f32 %r, %ra", 2, {f(2.5F)}},
      {"cvt.rpi.f64.f64 %d, %da", d(4), {d(3.90625)}},
      {"cvt.rmi.f32.f32 %r, %ra", f(-4), {f(-3.5F)}},
      {"cvt.rn.f32.f64 %r, %da", f(0.1F), {d(0.1)}},
      {"cvt.f64.f32 %d, %ra", d(0.5), {f(0.5F)}},
      {"cvt.rp.f32.s32 %r, %ra", f(16777218), {16777217}},
      {"cvt.rm.f32.s32 %r, %ra", f(-16777218), {s(-16777217)}},
      {"cvt.rz.f32.u64 %r, %da", f(0x1p64F) - 1, {l(-1)}},
      {"cvt.rm.f64.u64 %d, %da", 0, {0}},
      {"cvt.rp.f64.s64 %d, %da", d(0x1p53) + 1, {(Bits{1} << 53) + 1}},
      {"cvt.rz.f32.f64 %r, %da", f(0.1F) - 1, {d(0.1)}},
      {"cvt.rp.f32.f64 %r, %da", 1, {d(1e-100)}},
      {"cvt.rpi.s32.f32 %r, %ra", 1, {1}},
      {"cvt.rpi.ftz.s32.f32 %r, %ra", 0, {1}},
      {"cvt.ftz.f64.f32 %d, %ra", 0, {1}},
      {"cvt.sat.f32.f32 %r, %ra", f(1), {f(7)}},
      {"cvt.sat.f32.f32 %r, %ra", 0, {f(-7)}},
      {"cvt.sat.f32.f32 %r, %ra", 0, {nan}},
      {"cvt.sat.u8.s32 %r, %ra", 0, {s(-5)}},
      {"cvt.sat.u8.s32 %r, %ra", 255, {300}},
      {"cvt.sat.s8.s32 %r, %ra", s(-128), {s(-300)}},
      {"cvt.sat.s32.u64 %r, %da", int_max, {l(-1)}},
  };
}

}  // namespace gridscope::testing::instructions
