#include "app/program/number_type.hpp"

#include <fmt/format.h>

#include <hwy/base.h>
#include <bit>
#include <cmath>

namespace gridscope {
namespace {

/// The letters are in the order of `NumberType::Kind`.
constexpr std::string_view kind_letters = "busf";

}  // namespace

std::optional<NumberType> number_type_named(std::string_view name) {
  if (name == "pred") return NumberType{NumberType::Kind::predicate, 1};
  const std::size_t kind = name.empty() ? std::string_view::npos : kind_letters.find(name[0]);
  if (kind == std::string_view::npos) return std::nullopt;
  for (const int bits : {8, 16, 32, 64}) {
    const NumberType type{static_cast<NumberType::Kind>(kind), bits};
    if (name.substr(1) == std::to_string(bits) && (bits >= 16 || !type.is_floating())) return type;
  }
  return std::nullopt;
}

std::string name_of(NumberType type) {
  if (type.kind == NumberType::Kind::predicate) return "pred";
  return fmt::format("{}{}", kind_letters[static_cast<std::size_t>(type.kind)], type.bits);
}

double real_value(std::uint64_t bits, NumberType type) {
  bits = widened(bits, type);
  if (type.is_signed()) return static_cast<double>(static_cast<std::int64_t>(bits));
  if (!type.is_floating()) return static_cast<double>(bits);
  if (type.bits == 16) return hwy::F32FromF16(hwy::BitCastScalar<hwy::float16_t>(static_cast<std::uint16_t>(bits)));
  return type.bits == 32 ? std::bit_cast<float>(static_cast<std::uint32_t>(bits)) : std::bit_cast<double>(bits);
}

std::uint16_t nearest_half(double value) {
  constexpr std::uint16_t not_a_number = 0x7fff;
  return std::isnan(value) ? not_a_number : hwy::BitCastScalar<std::uint16_t>(hwy::F16FromF64(value));
}

std::string value_text(std::uint64_t bits, NumberType type) {
  if (type.is_floating()) {
    const double value = real_value(bits, type);
    const bool short_whole = value > -1e9 && value < 1e9 && value == static_cast<double>(static_cast<int>(value));
    return short_whole ? fmt::format("{:.0f}", value) : fmt::format("{:.5g}", value);
  }
  bits = widened(bits, type);
  return type.is_signed() ? std::to_string(static_cast<std::int64_t>(bits)) : std::to_string(bits);
}

std::string brief_value(std::uint64_t bits, NumberType type) {
  if (!type.is_floating()) return value_text(bits, type);
  const double value = real_value(bits, type);
  return std::abs(value) >= 100 && std::abs(value) < 1e5 ? fmt::format("{:.0f}", value) : fmt::format("{:.3g}", value);
}

}  // namespace gridscope
