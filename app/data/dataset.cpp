#include "app/data/dataset.hpp"

#include <cmath>
#include <cstring>
#include <span>

#include "app/base/error.hpp"
#include "app/base/words.hpp"

namespace gridscope {

std::uint64_t Dataset::bits(Count index) const {
  if (number.bits == 8) return std::to_integer<std::uint64_t>(values[index]);
  std::uint64_t bits = 0;
  std::memcpy(&bits, &values[index * number.bytes()], number.bytes());
  return bits;
}

void Dataset::push_back(std::uint64_t bits) {
  for (const std::byte byte : std::as_bytes(std::span(&bits, 1)).first(number.bytes())) values.push_back(byte);
}

double Dataset::white() const {
  if (number.bits == 8) return 255;
  if (number.kind == NumberType::Kind::unsigned_integer && number.bits == 16) return 65'535;
  double highest = 0;
  for (Count i = 0; i < numbers(); ++i) highest = std::isfinite(value(i)) ? std::max(highest, value(i)) : highest;
  // A filter's result may lie a little above white.
  return number.is_floating() && highest <= 2 ? 1 : highest <= 512 ? 255 : highest;
}

void require_usable(const Shape& shape, std::string_view noun) {
  if (shape.size.volume() == 0) throw Error("It has no {}.", noun);
  if (shape.size.volume() > most_data_elements)
    throw Error("It has {} {}, and the limit is {}.", product_text(shape.size, shape.rank), noun,
                grouped(most_data_elements));
}

}  // namespace gridscope
