#include "app/engine/summary_layout.hpp"

#include <bit>
#include <numeric>

namespace gridscope {

int grain_shift(const Code& code, const Array& array) {
  auto widths = static_cast<std::uint64_t>(array.element.bytes);
  for (const AccessSite& site : code.accesses) widths |= site.access == record::Access::write ? site.type.bytes() : 0;
  return std::countr_zero(widths);
}

Summary empty_summary(const Program& program, const Launch& launch) {
  Summary summary{.threads = ZeroedArray<record::ThreadFlags>(launch.threads()),
                  .divergent = ZeroedArray<bool>(launch.warps()),
                  .tallies = std::vector<record::ConditionTally>(program.conditions.size()),
                  .divergent_warps = std::vector<Count>(program.conditions.size())};
  for (const Array& array : launch.arrays) {
    const Count bytes = (array.elements() + overrun_room(launch)) * array.element.bytes;
    const Count grains = array.space == record::Space::global ? bytes >> grain_shift(program.code, array) : 0;
    summary.arrays.push_back({.marks = ZeroedArray<record::Mark>(grains)});
  }
  return summary;
}

void fold_grains(const Code& code, const Launch& launch, Summary& summary) {
  for (std::size_t i = 0; i < launch.arrays.size(); ++i) {
    const Count per_element = launch.arrays[i].element.bytes >> grain_shift(code, launch.arrays[i]);
    if (per_element == 1) continue;
    ZeroedArray<record::Mark>& grains = summary.arrays[i].marks;
    ZeroedArray<record::Mark> elements(grains.size() / per_element);
    for (const auto& [begin, end] : summary.arrays[i].touched_within(0, elements.size())) {
      for (Count element = begin; element < end; ++element) {
        const record::Mark* first = &grains[element * per_element];
        elements[element] = std::accumulate(first, first + per_element, record::Mark{0}, record::strongest);
      }
    }
    grains = std::move(elements);
  }
}

}  // namespace gridscope
