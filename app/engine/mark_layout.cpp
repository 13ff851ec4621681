#include "app/engine/mark_layout.hpp"

#include <bit>

namespace gridscope {

MarkLayout mark_layout(const Code& code, const Launch& launch, const Array& array) {
  if (array.space != record::Space::global) return {};
  auto widths = static_cast<std::uint64_t>(array.element.bytes);
  for (const AccessSite& site : code.accesses) widths |= site.access == record::Access::write ? site.type.bytes() : 0;
  const int shift = std::countr_zero(widths);
  return {array.elements() + overrun_room(launch), shift, array.element.bytes >> shift};
}

}  // namespace gridscope
