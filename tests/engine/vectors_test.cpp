#include "app/engine/cpu/instructions/vectors.hpp"

#include <random>

#include "app/program/opcodes.hpp"
#include "tests/support/engines.hpp"

namespace gridscope::testing {
namespace {

std::vector<Instruction> common_instructions() {
  std::vector<Instruction> all;
  const auto add = [&](std::initializer_list<const char*> names, std::initializer_list<const char*> types,
                       std::size_t operands) {
    for (const char* name : names) {
      for (const char* type : types) all.push_back(instruction_named(fmt::format("{}.{}", name, type), operands, 1));
    }
  };
  const auto integers = {"s32", "u32", "s64", "u64"};
  add({"mov", "not", "cvt.s32", "cvt.u32", "cvt.s64", "cvt.u64"}, integers, 2);
  add({"add", "sub", "mul.lo", "and", "or", "xor", "shl", "shr", "setp.eq", "setp.ne", "setp.lt", "setp.le", "setp.gt",
       "setp.ge"},
      integers, 3);
  add({"mad.lo", "selp"}, integers, 4);
  add({"mul.wide"}, {"s32", "u32"}, 3);
  add({"mad.wide"}, {"s32", "u32"}, 4);
  add({"add", "sub.rn", "mul.rn", "div.rn", "setp.eq", "setp.neu", "setp.lt", "setp.le", "setp.gt", "setp.ge"},
      {"f32", "f64"}, 3);
  add({"sqrt.rn"}, {"f32", "f64"}, 2);
  add({"rsqrt.approx"}, {"f32"}, 2);
  add({"cvt.rn.f32", "cvt.s8", "cvt.u8", "cvt.s16", "cvt.u16"}, {"s32", "u32"}, 2);
  add({"cvt.s32", "cvt.u64", "cvt.s16"}, {"s8", "u8", "s16", "u16"}, 2);
  add({"cvt.u32", "cvt.u16"}, {"u8", "u16"}, 2);
  add({"div", "rem"}, {"s32", "u32"}, 3);
  add({"min", "max"}, integers, 3);
  add({"add", "sub", "shr", "min", "max", "setp.eq", "setp.ne", "setp.lt", "setp.ge"}, {"s16", "u16"}, 3);
  for (const std::uint64_t divisor : {1, 2, 32, 1 << 30}) {
    add({"div", "rem"}, {"s32", "u32"}, 3);
    for (Instruction& each : std::span(all).last(4)) each.operands = {{}, {}, {Operand::Kind::constant, divisor}};
  }
  return all;
}

// The plain forms are held against independent values in instructions_test.cpp.
TEST(Vectors, ComputeWhatThePlainFormsDo) {
  constexpr auto edges = std::to_array<std::uint64_t>({0, 1, 31, 32, 63, 64, 0x7fffffff, 0x80000000, 0xffffffff,
                                                       0x7f800000, 0xff800000, 0x100000001, ~0ULL, 1ULL << 63});
  on_each_target([&] {
    std::mt19937_64 random(3);
    for (const Instruction& instruction : common_instructions()) {
      const cpu::VectorCompute quick = cpu::vectors().compute_for(instruction);
      ASSERT_NE(quick, nullptr) << instruction.mnemonic();
      const NumberType result{.bits = instruction.opcode == "setp" ? 1
                                      : instruction.has("wide")    ? 64
                                                                   : instruction.type.bits};
      for (int round = 0; round < 30; ++round) {
        std::array<cpu::Lanes, 5> lanes;
        for (cpu::Lanes& each : lanes)
          std::ranges::generate(each, [&] { return random() % 3 == 0 ? random() : edges[random() % edges.size()]; });
        auto& [a, b, c, expected, found] = lanes;
        if (!instruction.operands.empty() && instruction.operands.back().kind == Operand::Kind::constant)
          b.fill(instruction.operands.back().value);
        cpu::compute_for(instruction)({instruction, expected, {&a, &b, &c, &c}, record::warp_size});
        quick(found, a, b, c);
        for (int lane = 0; lane < record::warp_size; ++lane)
          ASSERT_EQ(widened(found[lane], result), widened(expected[lane], result))
              << instruction.mnemonic() << ' ' << a[lane] << ' ' << b[lane];
      }
    }
  });
}

}  // namespace
}  // namespace gridscope::testing
