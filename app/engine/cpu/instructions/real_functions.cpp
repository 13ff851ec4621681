// This file has the functions of one floating-point number. Where a GPU approximates, these round the true value, which
// is within the error that PTX allows, but not always the same bits.

#include <cmath>

#include "app/engine/cpu/instructions/compute.hpp"

namespace gridscope::cpu {
namespace {

template <auto Function>
Compute in_double(const Instruction& instruction) {
  return on_reals<[]<class T>(T a) { return static_cast<T>(Function(a)); }>(instruction.type);
}

/// With `.approx.ftz`, a double's low half is ignored, and comes out as zeros.
template <auto Function>
Compute coarse_if_asked(const Instruction& instruction) {
  if (instruction.type.bits != 64 || !instruction.has("ftz")) return in_double<Function>(instruction);
  return lanewise<std::uint64_t, [](std::uint64_t a) {
    constexpr std::uint64_t high_half = ~std::uint64_t{0} << 32;
    const double result = Function(from_bits<double>(a & high_half));
    return (std::isnan(result) ? ~std::uint64_t{0} >> 1 : to_bits(result)) & high_half;
  }>;
}

struct Test {
  std::string_view name;
  Compute (*choose)(NumberType);
};

constexpr auto tests = std::to_array<Test>({
    {"finite", on_reals<[](auto a) { return std::isfinite(a); }>},
    {"infinite", on_reals<[](auto a) { return std::isinf(a); }>},
    {"number", on_reals<[](auto a) { return !std::isnan(a); }>},
    {"notanumber", on_reals<[](auto a) { return std::isnan(a); }>},
    // PTX counts zero as normal.
    {"normal", on_reals<[](auto a) { return std::isnormal(a) || a == 0; }>},
    {"subnormal", on_reals<[](auto a) { return std::fpclassify(a) == FP_SUBNORMAL; }>},
});

Compute test_for(const Instruction& instruction) {
  const auto* test = std::ranges::find_if(tests, [&](const Test& each) { return instruction.has(each.name); });
  return test == tests.end() ? nullptr : test->choose(instruction.type);
}

// A quotient or a square root that is rounded to a double and then to a float is still rounded correctly.
constexpr auto real_functions = std::to_array<Implementation>({
    {"sqrt", in_double<[](double a) { return std::sqrt(a); }>},
    {"rcp", coarse_if_asked<[](double a) { return 1 / a; }>},
    {"rsqrt", coarse_if_asked<[](double a) { return 1 / std::sqrt(a); }>},
    {"sin", in_double<[](double a) { return std::sin(a); }>},
    {"cos", in_double<[](double a) { return std::cos(a); }>},
    {"tanh", in_double<[](double a) { return std::tanh(a); }>},
    {"ex2", in_double<[](double a) { return std::exp2(a); }>},
    {"lg2", in_double<[](double a) { return std::log2(a); }>},
    {"testp", test_for},
});

}  // namespace

Compute real_function_for(const Instruction& instruction) { return choose_from(real_functions, instruction); }

}  // namespace gridscope::cpu
