// Each instruction that the engines have, against values worked out by hand from the PTX ISA.

#include <fmt/ranges.h>

#include <cstring>

#include "tests/support/engines.hpp"

namespace gridscope::testing {
namespace {

using Bits = std::uint64_t;

/// `code` reads a, b and c as %ra, %rb and %rc (32 bits), %da (64 bits), %ha (16 bits) and so on, and sets %r, %d or
/// %p. Memory at %m holds a.
struct Case {
  std::string_view code;
  Bits expected;
  std::array<Bits, 3> inputs;
};

constexpr Bits f(float value) { return std::bit_cast<std::uint32_t>(value); }
constexpr Bits d(double value) { return std::bit_cast<Bits>(value); }
constexpr Bits s(std::int32_t value) { return static_cast<std::uint32_t>(value); }
constexpr Bits l(std::int64_t value) { return static_cast<Bits>(value); }
constexpr Bits nan = 0x7fffffff;
constexpr Bits int_min = 0x80000000;

constexpr auto cases = std::to_array<Case>({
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
    {"add.rn.f32 %r, %ra, %rb", f(16777216), {f(16777216), f(1)}},
    {"sub.rn.f32 %r, %ra, %ra", nan, {0x7f800000}},
    {"mul.rn.f64 %d, %da, %db", d(-3.75), {d(1.5), d(-2.5)}},
    {"fma.rn.f32 %r, %ra, %ra, %rb", f(1), {f(4097), f(-16785408)}},
    {"div.rn.f64 %d, %da, %db", d(3.90625), {d(1000), d(256)}},
    {"sqrt.rn.f32 %r, %ra", f(1.5F), {f(2.25F)}},
    {"neg.f32 %r, %ra", f(-0.0F), {f(0.0F)}},
    {"abs.f64 %d, %da", d(2), {d(-2)}},
    {"min.f32 %r, %ra, %rb", f(3), {nan, f(3)}},
    {"min.f32 %r, %ra, %rb", f(-0.0F), {f(0.0F), f(-0.0F)}},
    {"max.f64 %d, %da, %db", d(3), {d(-4), d(3)}},
    {"copysign.f32 %r, %ra, %rb", f(-3), {f(-1), f(3)}},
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
    {"ld.s8 %r, [%m]", s(-2), {0x1fe}},
    {"ld.u16 %r, [%m+2]", 0xbeef, {0xbeef0000}},
    {"st.u8 [%m+1], %rb; ld.u32 %r, [%m]", 0x1122ff44, {0x11223344, 0x1ff}},
    {"atom.add.u32 %r, [%m], %rb", 5, {5, 3}},
    {"atom.add.f32 %t, [%m], %rb; ld.f32 %r, [%m]", f(3.5F), {f(1), f(2.5F)}},
    {"atom.min.s32 %t, [%m], %rb; ld.u32 %r, [%m]", s(-1), {5, s(-1)}},
    {"atom.max.u32 %t, [%m], %rb; ld.u32 %r, [%m]", s(-1), {5, s(-1)}},
    {"atom.and.b32 %t, [%m], %rb; ld.u32 %r, [%m]", 4, {5, 6}},
    {"atom.or.b32 %t, [%m], %rb; ld.u32 %r, [%m]", 7, {5, 6}},
    {"atom.xor.b32 %t, [%m], %rb; ld.u32 %r, [%m]", 3, {5, 6}},
    {"atom.inc.u32 %t, [%m], %rb; ld.u32 %r, [%m]", 0, {5, 5}},
    {"atom.dec.u32 %t, [%m], %rb; ld.u32 %r, [%m]", 9, {0, 9}},
    {"atom.exch.b32 %t, [%m], %rb; ld.u32 %r, [%m]", 9, {5, 9}},
    {"atom.cas.b32 %t, [%m], %rb, %rc; ld.u32 %r, [%m]", 5, {5, 6, 7}},
    {"atom.cas.b32 %t, [%m], %rb, %rc; ld.u32 %r, [%m]", 7, {5, 5, 7}},
});

/// One kernel for all cases. Each has three 64-bit words of the array, and leaves its result in the first.
std::string module_text() {
  std::string text = R"(.version 9.0
.target sm_75
.address_size 64
.visible .entry all(.param .u64 data) {
.reg .b64 %m, %d, %da, %db, %dc; .reg .b32 %r, %t, %ra, %rb, %rc; .reg .b16 %ha, %hb; .reg .pred %p, %q;
ld.param.u64 %m, [data];
)";
  for (const Case& each : cases) {
    const auto sets = [&](std::string_view reg) { return each.code.find(reg) != std::string_view::npos; };
    text += fmt::format(R"(ld.u64 %da, [%m]; ld.u64 %db, [%m+8]; ld.u64 %dc, [%m+16];
cvt.u32.u64 %ra, %da; cvt.u32.u64 %rb, %db; cvt.u32.u64 %rc, %dc; cvt.u16.u64 %ha, %da; cvt.u16.u64 %hb, %db;
{}; {} st.u64 [%m], %d; add.u64 %m, %m, 24;
)",
                        each.code,
                        sets("%p,")   ? "selp.u64 %d, 1, 0, %p;"
                        : sets("%d,") ? ""
                                      : "cvt.u64.u32 %d, %r;");
  }
  return text + "ret;\n}\n";
}

using Instructions = OnEngine;

TEST_P(Instructions, GiveWhatThePtxIsaSays) {
  const Program program = program_from_ptx(module_text(), "", "");
  Array data{.region = record::first_allocation_region, .shape = {{std::ssize(cases) * 24}}};
  for (const Case& each : cases)
    std::ranges::copy(std::as_bytes(std::span(each.inputs)), std::back_inserter(data.initial));
  const auto address = std::bit_cast<std::array<std::byte, 8>>(record::address_of(data.region));
  const Launch launch{.arguments = {address.begin(), address.end()}, .arrays = {data}};

  const Record record = engine().run(program, launch, {});
  for (Count i = 0; i < std::ssize(cases); ++i) {
    Bits result = 0;
    std::memcpy(&result, &record.summary.arrays[0].contents[i * 24], sizeof result);
    EXPECT_EQ(result, cases[i].expected) << fmt::format("{} on {::#x}", cases[i].code, cases[i].inputs);
  }
}

INSTANTIATE_TEST_SUITE_P(On, Instructions,
                         ::testing::Values(EngineKind::cpu, EngineKind::recorder_on_cpu, EngineKind::gpu),
                         OnEngine::name);

}  // namespace
}  // namespace gridscope::testing
