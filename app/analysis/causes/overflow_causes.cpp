#include <fmt/format.h>

#include "app/analysis/causes/causes.hpp"
#include "app/analysis/text/names.hpp"
#include "app/base/words.hpp"

namespace gridscope {
namespace {

constexpr Count wrap = Count{1} << 32;

}  // namespace

bool index_overflowed(const CheckInput& input, Finding& finding) {
  const Launch& launch = input.launch();
  if (launch.index.empty()) return false;
  const Variable& index = input.program().variables[launch.index[0].variable];
  for (const Count thread : {finding.thread.value_or(0), launch.threads() - 1}) {
    const std::optional<ThreadDetail> detail = input.trace.detail_of(thread);
    const std::optional<Count> value = detail ? detail->value_of(launch.index[0].variable) : std::nullopt;
    const Count along_x = launch.block_idx(thread).x * launch.block.size.x + launch.thread_idx(thread).x;
    for (const Count meant : {along_x, thread}) {
      if (!value || meant <= *value || (meant - *value) % wrap != 0) continue;
      finding.cause = fmt::format(
          "{} overflows: in {} it should be {}, but is worked out in 32 bits and wraps round to {}. Write size_t {} = "
          "(size_t)blockIdx.x * blockDim.x + …",
          index.name, thread_name(launch, thread), grouped(meant), grouped(*value), index.name);
      return true;
    }
  }
  return false;
}

bool index_wrapped(const CheckInput& input, Finding& finding) {
  constexpr Count near = Count{1} << 20;
  const Count element = finding.element.value_or(0);
  const Array& array = input.launch().arrays[input.launch().array_named(finding.array).value_or(0)];
  if (element >= wrap - near && element < wrap) {
    finding.cause =
        fmt::format("An unsigned index went below 0: {} wraps round to {}, so a test for >= 0 is always true.",
                    element - wrap, element);
  } else if (element < -near && element + wrap < 2 * array.elements()) {
    finding.cause =
        fmt::format("An int index overflowed: {} does not fit in 32 bits, and wraps round to {}. Use size_t.",
                    grouped(element + wrap), element);
  } else if (element < 0) {
    finding.cause = "Nothing keeps the index from going below 0.";
  }
  return !finding.cause.empty();
}

}  // namespace gridscope
