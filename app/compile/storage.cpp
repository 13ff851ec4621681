#include "app/compile/storage.hpp"

#include <fmt/format.h>

#include <cstring>

#include "app/compile/opcodes.hpp"

namespace gridscope {
namespace {

/// Makes room at the end of `used` bytes, and returns where.
Count append(Count& used, const ptx::Declaration& declaration) {
  const Count offset = ceil_div(used, declaration.alignment) * declaration.alignment;
  used = offset + declaration.bytes();
  return offset;
}

record::Space space_of(const ptx::Declaration& declaration) {
  if (declaration.space == "shared") return record::Space::shared;
  // The compiler's own tables are not the user's memory traffic.
  const bool table = declaration.name.starts_with("$str") || declaration.name.starts_with("__");
  return declaration.space == "const" || table ? record::Space::constant : record::Space::global;
}

}  // namespace

Place Storage::new_register(int bits) {
  code_.register_bits.push_back(bits);
  return {Place::Kind::reg, code_.register_bits.size() - 1};
}

Place Storage::new_argument(const ptx::Declaration& declaration) {
  code_.argument_offsets.push_back(append(code_.argument_bytes, declaration));
  return {Place::Kind::argument, static_cast<std::uint64_t>(code_.argument_offsets.back())};
}

Place Storage::new_variable(const ptx::Declaration& declaration) {
  if (declaration.space == "reg" || (declaration.space == "param" && !declaration.is_array)) {
    return new_register(declaration.type.bits);
  }
  if (declaration.space != "param" && declaration.space != "local") return symbol(declaration);
  return {Place::Kind::address, record::address_of(record::frame_region) + append(frame_bytes_, declaration)};
}

std::optional<Place> Storage::module_variable(const std::string& name) {
  const auto found = std::ranges::find(module_.variables, name, &ptx::Declaration::name);
  return found == module_.variables.end() ? std::nullopt : std::optional(symbol(*found));
}

Place Storage::symbol(const ptx::Declaration& declaration) {
  // Every `extern __shared__` array is the same memory.
  const std::string key = declaration.length == 0 ? "" : declaration.name;
  if (const auto known = symbols_.find(key); known != symbols_.end()) return known->second;
  const auto region = static_cast<record::Region>(record::first_symbol_region + symbols_.size());
  if (region >= record::region_count) throw_unsupported(fmt::format("over {} static arrays", symbols_.size()), 0);
  const Place place{Place::Kind::address, record::address_of(region)};
  symbols_.emplace(key, place);

  Symbol symbol{declaration.name, region, space_of(declaration), declaration.bytes()};
  const int width = declaration.type.bytes();
  if (!declaration.initial.empty()) symbol.initial.resize(symbol.bytes);
  for (Count i = 0; i < std::min(std::ssize(declaration.initial), declaration.length); ++i) {
    const ptx::Operand& item = declaration.initial[i];
    const std::optional<Place> pointee = item.name.empty() ? Place{} : module_variable(item.name);
    if (!pointee) throw_unsupported("a pointer to a function", 0);
    const std::uint64_t bits = pointee->value + item.value;
    std::memcpy(&symbol.initial[i * width], &bits, width);
  }
  code_.symbols.push_back(std::move(symbol));
  return place;
}

void Storage::finish() {
  if (frame_bytes_ > 0)
    code_.symbols.push_back({"local memory", record::frame_region, record::Space::local, frame_bytes_});
}

}  // namespace gridscope
