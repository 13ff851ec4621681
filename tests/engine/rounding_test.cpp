// These tests hold the engine's own rounding against the processor's and the compiler's.

#include <gtest/gtest.h>

#include <cfenv>
#include <random>

#include "app/engine/cpu/instructions/real_modes.hpp"
#include "app/program/opcodes.hpp"

namespace gridscope::testing {
namespace {

/// Zeros, infinities, the ends of the range and numbers that cancel are all frequent.
template <class Real>
Real awkward_real(std::mt19937_64& random) {
  using Limits = std::numeric_limits<Real>;
  const std::array edges = {
      Real{0}, Real{1}, Real{3}, Limits::infinity(), Limits::max(), Limits::min(), Limits::denorm_min()};
  const Real sign = random() % 2 == 0 ? 1 : -1;
  switch (random() % 3) {
    case 0: return sign * edges[random() % edges.size()];
    case 1: return sign * std::uniform_real_distribution<Real>(0, 4)(random);
    default: return cpu::from_bits<Real>(random());
  }
}

template <class Source, class Result>
void expect_as_the_processor(const std::string& opcode, const std::string& types, std::size_t operands,
                             Result (*operation)(Source, Source, Source)) {
  std::mt19937_64 random(5);
  for (const auto& [modifier, mode] : {std::pair{"rz", FE_TOWARDZERO}, {"rm", FE_DOWNWARD}, {"rp", FE_UPWARD}}) {
    const Instruction instruction = instruction_named(fmt::format("{}.{}.{}", opcode, modifier, types), operands, 1);
    for (int round = 0; round < 150; ++round) {
      std::array<cpu::Lanes, 3> sources{};
      for (cpu::Lanes& lanes : sources) {
        for (std::uint64_t& bits : lanes) {
          if constexpr (std::is_integral_v<Source>) {
            bits = random() >> (random() % 64);
          } else {
            bits = cpu::to_bits(awkward_real<Source>(random));
          }
        }
      }
      // The result may be one of the sources.
      cpu::Lanes result = sources[0];
      cpu::compute_with(cpu::real_modes_of(instruction).value(), cpu::compute_for(instruction),
                        {instruction, result, {&result, &sources[1], &sources[2], &sources[2]}, record::warp_size});
      for (int lane = 0; lane < record::warp_size; ++lane) {
        const auto source = [&](int i) { return cpu::from_bits<Source>(sources[i][lane]); };
        // The compiler cannot see through the volatile pointer, so it moves no arithmetic across the change of mode.
        Result (*volatile const opaque)(Source, Source, Source) = operation;
        std::fesetround(mode);
        const Result expected = opaque(source(0), source(1), source(2));
        std::fesetround(FE_TONEAREST);
        if (std::isnan(expected) && std::isnan(cpu::from_bits<Result>(result[lane]))) continue;
        ASSERT_EQ(result[lane], cpu::to_bits(expected))
            << instruction.mnemonic() << " of " << source(0) << ", " << source(1) << ", " << source(2);
      }
    }
  }
}

template <class Real>
void expect_arithmetic_as_the_processor(const std::string& type) {
  const auto expect = [&](const char* opcode, std::size_t operands, Real (*operation)(Real, Real, Real)) {
    expect_as_the_processor(opcode, type, operands, operation);
  };
  expect("add", 3, [](Real a, Real b, Real) { return a + b; });
  expect("sub", 3, [](Real a, Real b, Real) { return a - b; });
  expect("mul", 3, [](Real a, Real b, Real) { return a * b; });
  expect("div", 3, [](Real a, Real b, Real) { return a / b; });
  expect("fma", 4, [](Real a, Real b, Real c) { return std::fma(a, b, c); });
  expect("rcp", 2, [](Real a, Real, Real) { return 1 / a; });
  expect("sqrt", 2, [](Real a, Real, Real) { return std::sqrt(a); });
  using Whole = std::int64_t;
  expect_as_the_processor("cvt", type + ".s64", 2, +[](Whole a, Whole, Whole) { return static_cast<Real>(a); });
  expect_as_the_processor("cvt", type + ".s32", 2, +[](int a, int, int) { return static_cast<Real>(a); });
}

TEST(Rounding, InEachDirectionIsTheProcessors) {
  expect_arithmetic_as_the_processor<float>("f32");
  expect_arithmetic_as_the_processor<double>("f64");
  expect_as_the_processor("cvt", "f32.f64", 2, +[](double a, double, double) { return static_cast<float>(a); });
}

TEST(Rounding, ToHalvesIsTheCompilers) {
  __extension__ using Half = _Float16;
  for (std::uint32_t bits = 0; bits < 0x7c00; ++bits) {
    const auto value = static_cast<double>(std::bit_cast<Half>(static_cast<std::uint16_t>(bits)));
    ASSERT_EQ(real_value(bits, half_type), value);
    const double between = (value + std::min(real_value(bits + 1, half_type), 65536.0)) / 2;
    for (const double each : {value, -between, between, std::nextafter(between, 0), std::nextafter(between, 1e9)})
      ASSERT_EQ(nearest_half(each), std::bit_cast<std::uint16_t>(static_cast<Half>(each))) << each;
  }
}

}  // namespace
}  // namespace gridscope::testing
