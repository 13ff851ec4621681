#include "tests/engine/instructions/cases.hpp"

namespace gridscope::testing::instructions {

std::vector<Case> integer_cases() {
  return {
      {"add.s32 %r, %ra, %rb", int_min, {0x7fffffff, 1}},
      {"sub.s64 %d, %da, %db", l(-2), {3, 5}},
      {"neg.s32 %r, %ra", s(-7), {7}},
      {"mul.lo.s32 %r, %ra, %rb", 0x20001, {0x10001, 0x10001}},
      {"mul.hi.s32 %r, %ra, %rb", s(-1), {s(-2), 3}},
      {"mul.hi.u32 %r, %ra, %rb", 2, {s(-2), 3}},
      {"mul.hi.u64 %d, %da, %db", 4, {Bits{1} << 63, 8}},
      {"mul.wide.s32 %d, %ra, %rb", l(-6'000'000'000), {s(-2'000'000'000), 3}},
      {"mul.wide.u32 %d, %ra, %rb", 0x1fffffffe, {s(-1), 2}},
      {"mad.lo.s32 %r, %ra, %rb, %rc", 1000, {3, 256, 232}},
      {"mad.wide.s32 %d, %ra, %rb, %dc", 0xfffffffc, {s(-1), 4, Bits{1} << 32}},
      {"div.s32 %r, %ra, %rb", s(-3), {s(-7), 2}},
      {"div.u32 %r, %ra, %rb", 0x7ffffffc, {s(-7), 2}},
      {"div.s32 %r, %ra, %rb", s(-1), {7, 0}},
      {"div.s32 %r, %ra, %rb", int_min, {int_min, s(-1)}},
      {"rem.s32 %r, %ra, %rb", s(-1), {s(-7), 2}},
      {"rem.s64 %d, %da, %db", 0, {Bits{1} << 63, l(-1)}},
      {"abs.s32 %r, %ra", 7, {s(-7)}},
      {"min.s32 %r, %ra, %rb", s(-1), {s(-1), 1}},
      {"max.u32 %r, %ra, %rb", s(-1), {s(-1), 1}},
      {"add.sat.s32 %r, %ra, %rb", int_max, {int_max, 1}},
      {"sub.sat.s32 %r, %ra, %rb", int_min, {s(-2), int_max}},
      {"mad.hi.s32 %r, %ra, %rb, %rc", 9, {s(-2), 3, 10}},
      {"mad.hi.u64 %d, %da, %db, %dc", 14, {Bits{1} << 63, 8, 10}},
      {"add.cc.u32 %t, %ra, %rb; addc.u32 %r, %rc, 0", 8, {s(-1), 1, 7}},
      {"add.cc.u32 %t, %ra, %rb; addc.u32 %r, %rc, 0", 7, {s(-2), 1, 7}},
      {"add.cc.u32 %t, %ra, 1; addc.cc.u32 %t, %ra, 0; addc.u32 %r, %t, %rb", 6, {s(-1), 5}},
      {"add.cc.u64 %e, %da, %da; addc.u64 %d, %e, %db", 4, {l(-1), 5}},
      {"sub.cc.u32 %t, %ra, %rb; subc.u32 %r, %rc, 2", 4, {0, 1, 7}},
      {"sub.cc.u32 %t, %ra, %rb; subc.cc.u32 %t, %ra, 0; subc.u32 %r, %t, %rc", s(-9), {0, 1, 7}},
      {"mad.lo.cc.u32 %t, %ra, %ra, %ra; madc.hi.u32 %r, %ra, %ra, 0", s(-1), {s(-1)}},
      {"mad.hi.cc.u32 %t, %ra, %ra, 2; madc.lo.cc.u32 %t, %ra, 1, 0; addc.u32 %r, %t, %rb", 6, {s(-1), 5}},
      {"mul24.lo.s32 %r, %ra, %rb", s(-3), {0x12ffffff, 3}},
      {"mul24.hi.u32 %r, %ra, %rb", 0xfffffe00, {0xffffff, 0xffffff}},
      {"mad24.lo.u32 %r, %ra, %rb, %rc", 0x3000002, {s(-1), 3, 5}},
      {"sad.s32 %r, %ra, %rb, %rc", 107, {s(-2), 5, 100}},
      {"sad.u32 %r, %ra, %rb, %rc", s(-7), {s(-2), 5, 0}},
      {"dp4a.s32.s32 %r, %ra, %rb, %rc", 100 - 5 + 12 + 21 + 32, {0xff020304, 0x05060708, 100}},
      {"dp4a.u32.s32 %r, %ra, %rb, %rc", s(-255), {0xff, 0xff, 0}},
      {"dp2a.lo.s32.s32 %r, %ra, %rb, %rc", 1 - 7 + 16, {0xffff0002, 0x05060708, 1}},
      {"dp2a.hi.u32.u32 %r, %ra, %rb, %rc", 1 + 65535 * 5 + 12, {0xffff0002, 0x05060708, 1}},
  };
}

}  // namespace gridscope::testing::instructions
