// These tests compare CUDA's maths library and intrinsics, as NVRTC compiles them, with the host's library.

#include <gtest/gtest.h>

#include <bit>
#include <cmath>
#include <numbers>

#include "app/compile/compile_program.hpp"
#include "tests/support/engines.hpp"

namespace gridscope::testing {
namespace {

using Wide = long double;

/// In `code`, `#` is `f` for floats and nothing for doubles. x runs from `low` to `high`, and y from 0.5 to 4.
struct Function {
  std::string_view code;
  Wide (*exact)(Wide x, Wide y);
  double low;
  double high;
  /// These are the CUDA programming guide's bounds, for floats and for doubles.
  std::array<int, 2> ulps;
};

#define OF_X(expression) [](Wide x, [[maybe_unused]] Wide y) -> Wide { return expression; }

constexpr Wide pi = std::numbers::pi_v<Wide>;

// Large arguments of the circular functions take a path of their own.
constexpr auto circular = std::to_array<Function>({
    {"sin#(x)", OF_X(std::sin(x)), -10, 10, {2, 2}},
    {"sin#(x)", OF_X(std::sin(x)), 1e12, 1e30, {2, 2}},
    {"cos#(x)", OF_X(std::cos(x)), -10, 1e10, {2, 2}},
    {"tan#(x)", OF_X(std::tan(x)), -10, 10, {4, 2}},
    {"(sincos#(x, &x, &y), y)", OF_X(std::cos(x)), -10, 10, {2, 2}},
    {"sinpi#(x)", OF_X(std::sin(pi* x)), -0.9, 0.9, {1, 2}},
    {"asin#(x)", OF_X(std::asin(x)), -1, 1, {2, 2}},
    {"acos#(x)", OF_X(std::acos(x)), -1, 1, {2, 2}},
    {"atan#(x)", OF_X(std::atan(x)), -10, 10, {2, 2}},
    {"atan2#(y, x)", OF_X(std::atan2(y, x)), -10, 10, {3, 2}},
});

constexpr auto powers = std::to_array<Function>({
    {"exp#(x)", OF_X(std::exp(x)), -110, 110, {2, 1}},
    {"exp2#(x)", OF_X(std::exp2(x)), -160, 140, {2, 1}},
    {"exp10#(x)", OF_X(std::pow(10.0L, x)), -30, 30, {2, 1}},
    {"expm1#(x)", OF_X(std::expm1(x)), -3, 3, {1, 1}},
    {"log#(x)", OF_X(std::log(x)), -1, 100, {1, 1}},
    {"log2#(x)", OF_X(std::log2(x)), 0, 100, {1, 1}},
    {"log10#(x)", OF_X(std::log10(x)), 0, 1e-38, {2, 1}},
    {"log1p#(x)", OF_X(std::log1p(x)), -1, 3, {1, 1}},
    {"pow#(x, y)", OF_X(std::pow(x, y)), -1, 100, {4, 2}},
    {"sqrt#(x)", OF_X(std::sqrt(x)), -1, 100, {0, 0}},
    {"rsqrt#(x)", OF_X(1 / std::sqrt(x)), 0, 100, {2, 1}},
    {"cbrt#(x)", OF_X(std::cbrt(x)), -100, 100, {1, 1}},
    {"hypot#(x, y)", OF_X(std::hypot(x, y)), -10, 10, {3, 2}},
    {"sinh#(x)", OF_X(std::sinh(x)), -5, 5, {3, 2}},
    {"tanh#(x)", OF_X(std::tanh(x)), -5, 5, {2, 1}},
});

constexpr auto special = std::to_array<Function>({
    {"erf#(x)", OF_X(std::erf(x)), -4, 4, {2, 2}},
    {"erfc#(x)", OF_X(std::erfc(x)), -4, 8, {4, 5}},
    {"lgamma#(x)", OF_X(std::lgamma(x)), 0.1, 30, {6, 4}},
    {"tgamma#(x)", OF_X(std::tgamma(x)), 0.1, 30, {5, 10}},
    {"normcdf#(x)", OF_X(std::erfc(-x / std::numbers::sqrt2_v<Wide>) / 2), -6, 6, {5, 5}},
});

constexpr auto exact = std::to_array<Function>({
    {"fmod#(x, y)", OF_X(std::fmod(x, y)), -1e9, 1e10, {0, 0}},
    {"remainder#(x, y)", OF_X(std::remainder(x, y)), -100, 100, {0, 0}},
    {"round#(x)", OF_X(std::round(x)), -7.75, 7.75, {0, 0}},
    {"lround#(x)", OF_X(std::lround(x)), -15.5, 15.5, {0, 0}},
    {"rint#(x)", OF_X(std::rint(x)), -15.5, 15.5, {0, 0}},
    {"(y = frexp#(x, &e), ldexp#(y, e + 3))", OF_X(8 * x), -1e-38, 1e-38, {0, 0}},
    {"(frexp#(x, &e), e)", OF_X(std::ilogb(x) + 1), 0.01, 100, {0, 0}},
    {"modf#(x, &y)", OF_X(x - std::trunc(x)), 0, 10, {0, 0}},
    {"isnan(sqrt#(x)) + 2 * isinf(1 / x)",
     OF_X(x < 0    ? 1
          : x == 0 ? 2
                   : 0),
     -16,
     15,
     {0, 0}},
});

/// The intrinsics are for floats only. Each range keeps the result away from zero, so that an absolute error is a few
/// ulps.
constexpr auto intrinsics = std::to_array<Function>({
    {"__sinf(x)", OF_X(std::sin(x)), 0.6, 2.5, {8}},
    {"__cosf(x)", OF_X(std::cos(x)), -1, 1, {8}},
    {"__expf(x)", OF_X(std::exp(x)), -4, 4, {6}},
    {"__logf(x)", OF_X(std::log(x)), 3, 100, {3}},
    {"__powf(x, y)", OF_X(std::pow(x, y)), 1, 2, {16}},
    {"__fdividef(x, y)", OF_X(x / y), -10, 10, {2}},
    {"fdividef(x, y)", OF_X(x / y), -10, 10, {2}},
    {"__frcp_rn(x)", OF_X(1 / x), 1, 10, {0}},
    {"__saturatef(x)", OF_X(std::clamp<Wide>(x, 0, 1)), -1, 2, {0}},
    {"__fadd_rz(x, -1e-20f)", OF_X(std::nextafter(static_cast<float>(x), 0.0F)), 1, 10, {0}},
    {"__fmaf_rd(y, -1e-20f, x)", OF_X(std::nextafter(static_cast<float>(x), 0.0F)), 1, 10, {0}},
    {"__int2float_ru((1 << 24) + (int)x)", OF_X(0x1p24L + 2 * std::ceil(x / 2)), 0, 31, {0}},
});

constexpr int points = 32;

/// Numbers the floating-point numbers in order. All NaNs get one number.
template <class Real>
Wide ordinal(Real value) {
  using Whole = std::conditional_t<sizeof(Real) == 4, std::int32_t, std::int64_t>;
  if (std::isnan(value)) return 0x1p70L;
  return std::copysign(static_cast<Wide>(std::bit_cast<Whole>(std::fabs(value))), value);
}

class Maths : public OnEngine {
 protected:
  template <class Real>
  void expect_close(std::span<const Function> functions) {
    constexpr bool is_float = sizeof(Real) == 4;
    std::string source = fmt::format("__global__ void k({0}2* p) {{\n{0} x, y; int e; p += threadIdx.x;\n",
                                     is_float ? "float" : "double");
    std::vector<std::array<Real, 2>> inputs;
    for (const Function& function : functions) {
      std::string code(function.code);
      if (is_float) std::ranges::replace(code, '#', 'f');
      std::erase(code, '#');
      source += fmt::format("x = p->x; y = p->y; p->x = {}; p += {};\n", code, points);
      for (int i = 0; i < points; ++i) {
        const double x = function.low + (function.high - function.low) * i / (points - 1);
        inputs.push_back({static_cast<Real>(x), static_cast<Real>(0.5 + 3.5 * (i * 7 % points) / points)});
      }
    }
    std::vector<std::array<Real, 2>> results = inputs;
    const Summary summary =
        run_in_place(compile_program(source + "}"), 1, points, std::as_writable_bytes(std::span(results)));
    EXPECT_EQ(summary.faults, Summary().faults);
    for (std::size_t i = 0; i < inputs.size(); ++i) {
      const Function& function = functions[i / points];
      const auto [x, y] = inputs[i];
      const auto expected = static_cast<Real>(function.exact(x, y));
      EXPECT_LE(std::fabs(ordinal(results[i][0]) - ordinal(expected)), function.ulps[is_float ? 0 : 1])
          << fmt::format("{} of {} and {} gave {}, not {}", function.code, x, y, results[i][0], expected);
    }
  }

  void expect_close_in_both(std::span<const Function> functions) {
    expect_close<float>(functions);
    expect_close<double>(functions);
  }
};

TEST_P(Maths, CircularFunctionsKeepTheirBounds) { expect_close_in_both(circular); }
TEST_P(Maths, PowersAndLogarithmsKeepTheirBounds) { expect_close_in_both(powers); }
TEST_P(Maths, SpecialFunctionsKeepTheirBounds) { expect_close_in_both(special); }
TEST_P(Maths, RoundingAndRemaindersAreExact) { expect_close_in_both(exact); }
TEST_P(Maths, FastIntrinsicsKeepTheirBounds) { expect_close<float>(intrinsics); }

TEST_P(Maths, IntegerIntrinsicsAndAtomicsGiveTheirValues) {
  const auto rows = std::to_array<std::pair<std::string_view, std::int64_t>>({
      {"__popc(x) + __popcll(-1LL * x)", 13 + 49},
      {"__clz(x) + 100 * __clzll(x)", 3 + 3500},
      {"__ffs(x) + __ffsll(x - x)", 4},
      {"__brev(x)", 0x1e6a2c48},
      {"__byte_perm(x, 0xff, 0x4012)", 0xff785634},
      {"__mul24(x, -2)", -0x68acf0},
      {"__umulhi(x, 256)", 0x12},
      {"__sad(x, x + 5, 1)", 6},
      {"__funnelshift_l(x, x, 8)", 0x34567812},
      {"__ldg((char2*)p).y", 0x56},
      {"(atomicAdd_block((int*)p, 1), atomicSub_system((int*)p, 3), *p)", 0x12345676},
      {"(atomicMin(p, -1LL), atomicAdd((unsigned long long*)p, 3ULL), *p)", 2},
      {"(*p = 0, atomicAdd((double*)p, 2.5), atomicAdd((double*)p, 1.0), 2 * *(double*)p)", 7},
      {"(atomicExch((float*)p, 2.5f), atomicAdd((float*)p, 1.0f), 2 * *(float*)p)", 7},
  });
  std::string source = "__global__ void k(long long* p) {\nconst int x = *p;\n";
  for (const auto& [code, expected] : rows) source += fmt::format("*p = {}; ++p;\n", code);
  std::vector<std::int64_t> values(rows.size(), 0x12345678);
  run_in_place(compile_program(source + "}"), 1, 1, std::as_writable_bytes(std::span(values)));
  for (std::size_t i = 0; i < rows.size(); ++i) EXPECT_EQ(values[i], rows[i].second) << rows[i].first;
}

INSTANTIATE_TEST_SUITE_P(On, Maths, all_engines(), OnEngine::name);

}  // namespace
}  // namespace gridscope::testing
