#include "app/launch/guess/contents.hpp"

#include <cmath>
#include <numeric>

#include "app/base/error.hpp"
#include "app/launch/guess/usual_values.hpp"
#include "app/scene/sizes.hpp"

namespace gridscope {
namespace {

using record::Pattern;

record::Fill fill_of(const Array& array, Pattern pattern) {
  const NumberType number = array.element.number;
  return {.pattern = pattern,
          .floating = number.is_floating(),
          .bytes = static_cast<std::uint32_t>(number.bytes()),
          .seed = record::scrambled(array.region)};
}

}  // namespace

record::Fill usual_fill(const Array& array, Count limit) {
  const NumberType number = array.element.number;
  record::Fill fill = fill_of(array, number.is_floating() ? Pattern::random : Pattern::zero);
  if (number.is_floating()) {
    fill.choices = 100;
    fill.divisor = 10;
  } else if (number.is_integer() && array.bytes() > 0) {
    fill.pattern = Pattern::permutation;
    fill.choices =
        std::min<Count>(array.bytes() / number.bytes(), limit > 0 ? std::min(limit, Count{1} << 31) : Count{1} << 31);
    // A stride near the golden section spreads neighbours evenly.
    fill.seed = fill.choices / 8 * 5 + array.region;
    while (std::gcd(fill.seed, fill.choices) != 1) ++fill.seed;
  }
  return fill;
}

record::Fill usual_constant_fill(const Array& array, const Shape& data) {
  if (array.elements() != 1 || !array.element.number.is_integer()) return usual_fill(array);
  record::Fill fill = fill_of(array, Pattern::random);
  fill.lowest = size_named(array.name, data).value_or(1);
  return fill;
}

record::Fill parse_fill(const Array& array, std::string_view text) {
  if (text == "zero") return fill_of(array, Pattern::zero);
  if (text == "iota") return fill_of(array, Pattern::iota);
  if (text == "offsets") return fill_of(array, Pattern::offsets);
  constexpr std::string_view random = "random:";
  const std::size_t colon = text.starts_with(random) ? text.find(':', random.size()) : std::string_view::npos;
  const bool split = colon != std::string_view::npos;
  const std::optional<double> low = split ? as_real(text.substr(random.size(), colon - random.size())) : std::nullopt;
  const std::optional<double> high = split ? as_real(text.substr(colon + 1)) : std::nullopt;
  if (!low || !high)
    throw Error(
        "{} cannot be filled with '{}'. Use zero, iota, offsets, random:LO:HI, list:1,2,3, text:WORDS, file:PATH, "
        "unset or host.",
        array.name, text);

  record::Fill fill = fill_of(array, Pattern::random);
  // The range gets about a thousand values, each with few decimal digits.
  if (fill.floating && *high > *low)
    fill.divisor = std::pow(10.0, std::max(0.0, 3 - std::floor(std::log10(*high - *low))));
  // A constant is its mantissa over a power of two.
  if (fill.floating && *high == *low && *low != 0)
    fill.divisor = std::ldexp(1, std::clamp(52 - std::ilogb(*low), 0, 1000));
  const double lowest = std::ceil(*low * fill.divisor);
  const double choices = std::floor(*high * fill.divisor) - lowest + 1;
  const bool usable = choices >= 1 && choices <= 0x1p32 && std::abs(lowest) < 0x1p62;
  if (!usable) {
    throw Error("{} cannot be filled with '{}': from LO to HI there must be between 1 and 2^32 values.", array.name,
                text);
  }
  fill.lowest = static_cast<Count>(lowest);
  fill.choices = static_cast<std::uint64_t>(choices);
  return fill;
}

}  // namespace gridscope
