#include "tests/engine/instructions/cases.hpp"

namespace gridscope::testing::instructions {

std::vector<Case> bit_cases() {
  return {
      {"and.b32 %r, %ra, %rb", 0b1000, {0b1100, 0b1010}},
      {"or.b32 %r, %ra, %rb", 0b1110, {0b1100, 0b1010}},
      {"xor.b32 %r, %ra, %rb", 0b0110, {0b1100, 0b1010}},
      {"not.b32 %r, %ra", 0xfffffff0, {15}},
      {"shl.b32 %r, %ra, %rb", 0, {1, 32}},
      {"shl.b64 %d, %da, %rb", Bits{1} << 40, {1, 40}},
      {"shr.s32 %r, %ra, %rb", s(-1), {s(-8), 99}},
      {"shr.u32 %r, %ra, %rb", 0x3ffffffe, {s(-8), 2}},
      {"bfi.b32 %r, %ra, %rb, 8, 4", 0xfffff5ff, {0x35, s(-1)}},
      {"mov.b64 %d, {%ra, %rb}", 0x200000001, {1, 2}},
      {"mov.b64 {_, %r}, %da", 2, {0x200000001}},
      {"cnot.b32 %r, %ra", 1, {Bits{1} << 32}},
      {"cnot.b64 %d, %da", 0, {Bits{1} << 32}},
      {"lop3.b32 %r, %ra, %rb, %rc, 0x1e", 0x1e1e1e1e, {0xf0f0f0f0, 0xcccccccc, 0xaaaaaaaa}},
      {"shf.l.wrap.b32 %r, %ra, %rb, %rc", 0xbcdef012, {0x12345678, 0x9abcdef0, 40}},
      {"shf.l.clamp.b32 %r, %ra, %rb, %rc", 0x12345678, {0x12345678, 0x9abcdef0, 40}},
      {"shf.r.wrap.b32 %r, %ra, %rb, %rc", 0xf0123456, {0x12345678, 0x9abcdef0, 40}},
      {"shf.r.clamp.b32 %r, %ra, %rb, %rc", 0x9abcdef0, {0x12345678, 0x9abcdef0, 40}},
      {"bfe.u32 %r, %ra, %rb, %rc", 0xbc, {0x9abcdef0, 16, 8}},
      {"bfe.s32 %r, %ra, %rb, %rc", s(-68), {0x9abcdef0, 16, 8}},
      {"bfe.s32 %r, %ra, %rb, %rc", s(-7), {0x9abcdef0, 28, 8}},
      {"bfe.s32 %r, %ra, %rb, %rc", s(-1), {0x9abcdef0, 99, 8}},
      {"bfe.s32 %r, %ra, %rb, %rc", 0, {s(-1), 4, 0}},
      {"bfe.u64 %d, %da, %rb, %rc", 0xf, {l(-1), 60, 8}},
      {"bfind.u32 %r, %ra", 8, {0x1ff}},
      {"bfind.u32 %r, %ra", s(-1), {0}},
      {"bfind.s32 %r, %ra", 7, {s(-256)}},
      {"bfind.shiftamt.u64 %r, %da", 55, {0x1ff}},
      {"fns.b32 %r, %ra, %rb, %rc", 5, {0xaaaaaaaa, 3, 2}},
      {"fns.b32 %r, %ra, %rb, %rc", 1, {0xaaaaaaaa, 2, s(-1)}},
      {"fns.b32 %r, %ra, %rb, %rc", s(-1), {0xaaaaaaaa, 2, 0}},
      {"fns.b32 %r, %ra, %rb, %rc", s(-1), {0xaaaaaaaa, 30, 2}},
      {"popc.b32 %r, %ra", 32, {l(-1)}},
      {"popc.b64 %r, %da", 63, {l(-2)}},
      {"clz.b32 %r, %ra", 32, {0}},
      {"clz.b64 %r, %da", 55, {0x1ff}},
      {"brev.b32 %r, %ra", 0x1e6a2c48, {0x12345678}},
      {"brev.b64 %d, %da", Bits{3} << 62, {3}},
      {"prmt.b32 %r, %ra, %rb, %rc", 0x77440011, {0x33221100, 0x77665544, 0x7401}},
      {"prmt.b32 %r, %ra, %rb, %rc", 0x7f00ff80, {0x7f80, 0, 0x1980}},
      {"mov.b64 %d, {%ha, %hb, %hb, %ha}", 0x0001000200020001, {0x10001, 2}},
      {"mov.b64 {_, _, %ha, %hb}, %da; mov.b32 %r, {%hb, %ha}", 0x33334444, {0x4444333322221111}},
      {"mov.b32 {%b0, %b1, %b2, %b3}, %ra; mov.b32 %r, {%b3, %b2, %b1, %b0}", 0x78563412, {0x12345678}},
  };
}

}  // namespace gridscope::testing::instructions
