#include "app/analysis/causes/causes.hpp"

#include <fmt/format.h>

#include "app/launch/arguments.hpp"
#include "app/scene/edit/source_edits.hpp"

namespace gridscope {
namespace {

struct Suspect {
  /// The kinds of finding that it can explain, each between spaces.
  std::string_view kinds;
  bool (*applies)(const CheckInput&, Finding&);
};

/// The more particular go first.
constexpr auto suspects = std::to_array<Suspect>({
    {" bad-pointer ", pointer_to_host},
    {" idle-blocks ", grid_from_bytes},
    {" illegal-access ", too_few_shared_bytes},
    {" illegal-access ", bytes_as_length},
    {" illegal-access race uncovered ", index_overflowed},
    {" illegal-access ", index_wrapped},
    {" illegal-access ", global_index_into_shared},
    {" race uncovered ", wrong_name_in_index},
    {" race uncovered ", block_idx_unused},
    {" illegal-access race uncovered ", sizes_swapped},
    {" illegal-access race assumed-size ", inclusive_check},
    {" illegal-access race ", no_check},
    {" uncovered ", grid_axes_swapped},
    {" uncovered ", grid_too_small},
    {" race ", stride_of_one_block},
    {" race ", update_not_atomic},
    {" race ", missing_barrier},
    {" race ", blocks_unordered},
});

}  // namespace

void find_cause(const CheckInput& input, Finding& finding) {
  for (const Suspect& suspect : suspects) {
    if (suspect.kinds.find(fmt::format(" {} ", finding.kind)) != std::string_view::npos &&
        suspect.applies(input, finding))
      return;
  }
}

Change source_change(std::string title, std::string source) {
  return {std::move(title), [source = std::move(source)](Scene& scene) { set_source(scene, source); }};
}

Count argument_of(const CheckInput& input, std::size_t parameter) {
  const Parameter& scalar = input.program().parameters[parameter];
  return static_cast<Count>(widened(argument_bits(input.launch(), scalar), scalar.type));
}

}  // namespace gridscope
