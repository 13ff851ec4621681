#include "app/analysis/causes/causes.hpp"

#include <fmt/format.h>

#include "app/launch/arguments.hpp"
#include "app/scene/edit/source_edits.hpp"

namespace gridscope {
namespace {

struct Suspect {
  /// A cause can explain these kinds of finding.
  std::vector<FindingKind> kinds;
  bool (*applies)(const CheckInput&, Finding&);
};

}  // namespace

void find_cause(const CheckInput& input, Finding& finding) {
  if (finding.kind == FindingKind::uncovered && finding.array.empty()) return;
  // The more particular causes go first.
  using enum FindingKind;
  static const std::vector<Suspect> suspects = {
      {{bad_pointer}, pointer_to_host},
      {{idle_blocks}, grid_from_bytes},
      {{illegal_access}, too_few_shared_bytes},
      {{illegal_access}, bytes_as_length},
      {{race}, missing_fence},
      {{illegal_access, race, uncovered}, index_overflowed},
      {{illegal_access}, index_wrapped},
      {{illegal_access}, global_index_into_shared},
      {{race, uncovered}, wrong_name_in_index},
      {{race, uncovered}, block_idx_unused},
      {{illegal_access, race, uncovered}, sizes_swapped},
      {{illegal_access, race, assumed_size}, inclusive_check},
      {{illegal_access, race}, no_check},
      {{illegal_access}, tile_past_edge},
      {{uncovered}, grid_axes_swapped},
      {{uncovered}, grid_too_small},
      {{race}, stride_of_one_block},
      {{race}, update_not_atomic},
      {{race}, missing_barrier},
      {{race}, blocks_unordered},
      {{uninitialized_read}, sum_not_zeroed},
      {{bad_mask}, mask_too_short},
  };
  for (const Suspect& suspect : suspects) {
    if (std::ranges::count(suspect.kinds, finding.kind) > 0 && suspect.applies(input, finding)) return;
  }
}

void offer_edit(Finding& finding, std::string title, const Syntax& syntax, std::vector<TextEdit> edits) {
  if (edits.empty() || std::ranges::count(edits, TextRange(), &TextEdit::range) > 0) return;
  finding.remedies.push_back({std::move(title), [source = edited(syntax.text, std::move(edits))](Scene& scene) {
                                replace_source(scene, source);
                              }});
}

Count argument_of(const CheckInput& input, std::size_t parameter) {
  const Parameter& scalar = input.program().parameters[parameter];
  return argument_value(input.launch(), scalar);
}

}  // namespace gridscope
