#include "app/trace/launch.hpp"

#include <cstring>

#include "app/program/heap.hpp"

namespace gridscope {

Count Array::element_at(std::uint64_t address) const {
  const Count offset = record::offset_of(address);
  return offset / element.bytes - (offset % element.bytes < 0 ? 1 : 0);
}

std::optional<std::size_t> Launch::array_in(record::Region region) const {
  const auto found = std::ranges::find(arrays, region, &Array::region);
  return found == arrays.end() ? std::nullopt : std::optional<std::size_t>(found - arrays.begin());
}

std::optional<std::size_t> Launch::array_named(std::string_view name) const {
  const auto found = std::ranges::find(arrays, name, &Array::name);
  return found == arrays.end() ? std::nullopt : std::optional<std::size_t>(found - arrays.begin());
}

std::uint64_t Array::initial_bits(Count position) const {
  const Count offset = position * element.bytes;
  if (initial.empty()) return record::fill_bits(fill, offset / fill.bytes);
  std::uint64_t bits = 0;
  initial.read(offset, std::as_writable_bytes(std::span(&bits, 1)).first(element.number.bytes()));
  return bits;
}

std::optional<std::string> Array::letter_of(std::uint64_t bits) const {
  return is_text && bits >= ' ' && bits <= '~' ? std::optional(std::string(1, static_cast<char>(bits))) : std::nullopt;
}

void add_symbols(const Code& code, Launch& launch) {
  for (const Symbol& symbol : code.symbols) {
    launch.arrays.push_back({.name = symbol.name,
                             .region = symbol.region,
                             .space = symbol.space,
                             .shape = {{symbol.bytes == 0 ? launch.shared_bytes : symbol.bytes}},
                             .initial = Bytes(symbol.initial)});
    if (symbol.region == record::heap_region) launch.arrays.back().unset = Range{heap::first_piece, heap::bytes};
  }
}

}  // namespace gridscope
