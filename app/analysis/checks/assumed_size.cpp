#include <fmt/format.h>

#include "app/analysis/findings.hpp"
#include "app/analysis/text/names.hpp"
#include "app/base/words.hpp"
#include "app/scene/files/command_line.hpp"
#include "app/scene/grid_formulas.hpp"

namespace gridscope {
namespace {

/// A size has two forms: the words of the question, and the expression that `--array` takes.
struct Size {
  std::string words;
  std::string expression;
};

/// Returns the data's shape as an expression, with the given text around the name of each axis.
std::string data_expression(const Shape& data, std::string_view before_x, std::string_view after_each) {
  std::string text(before_x);
  for (int axis = 0; axis < data.rank; ++axis)
    text += fmt::format("{}{}{}", axis > 0 ? "," : "", size_name(data.rank, axis), after_each);
  return text;
}

/// Returns the simplest size that holds `needed` elements. It is written in terms of the data, so it follows the
/// sliders.
Size size_for(Count needed, const Shape& data) {
  const Count n = std::max<Count>(data.size.volume(), 1);
  const Count times = ceil_div(needed, n);
  if (data.rank == 1 && times == n && n > 4) return {"n × n", "n,n"};
  if (times <= 64 && times * n - needed < times)
    return {fmt::format("{} × n", times), data_expression(data, fmt::format("{}*", times), "")};
  for (Count more = 1; more <= 64; ++more) {
    Dim3 padded = data.size;
    for (int axis = 0; axis < data.rank; ++axis) padded[axis] += more;
    if (padded.volume() != needed) continue;
    return {data.rank == 1 ? fmt::format("n + {}", more) : product_text(padded, data.rank),
            data_expression(data, "", fmt::format("+{}", more))};
  }
  return {counted(needed, "element"), std::to_string(needed)};
}

std::vector<Change> answers_for(const Launch& launch, const Array& array, Count needed, const Size& size) {
  const std::string no = fmt::format("No, it has {}", grouped(array.elements()));
  if (array.space == record::Space::shared) {
    const auto with = [](Count bytes) { return [bytes](Scene& scene) { scene.shared_bytes = bytes; }; };
    return {{"Yes", with(needed * array.element.bytes)}, {no, with(launch.shared_bytes)}};
  }
  const auto with = [name = array.name](const std::string& expression) {
    return [=](Scene& scene) { scene.array_sizes[name] = expression; };
  };
  return {{"Yes", with(size.expression)},
          {no, with(array.shape == launch.data ? data_expression(launch.data, "", "")
                                               : compact(array.shape.size, array.shape.rank))}};
}

/// With no index variable, a thread's place in the grid stands in for one.
bool lies_past_data(const Launch& launch, Count thread) {
  if (launch.data.rank == 1) return thread >= launch.data.size.x;
  for (int axis = 0; axis < axes; ++axis) {
    if (launch.block_idx(thread)[axis] * launch.block.size[axis] + launch.thread_idx(thread)[axis] >=
        launch.data.size[axis])
      return true;
  }
  return false;
}

}  // namespace

Count excused_by_guess(const CheckInput& input, const Array& array) {
  const record::Fault& fault = input.trace.summary->faults[array.region];
  // A longer array does not help an index that is below 0 or has wrapped round.
  constexpr Count longest_likely = (Count{1} << 32) - (Count{1} << 20);
  if (!array.guessed || fault.threads == 0 || array.element_at(~fault.lowest_address_inverted) < 0 ||
      array.element_at(fault.highest_address) >= longest_likely) {
    return 0;
  }
  if (array.space == record::Space::shared) return static_cast<Count>(fault.threads);
  if (input.launch().index.empty() && lies_past_data(input.launch(), record::first_thread(fault))) return 0;
  return static_cast<Count>(fault.threads - fault.out_of_bounds_threads);
}

void check_assumed_sizes(const CheckInput& input, Findings& findings) {
  const Launch& launch = input.launch();
  for (const Array& array : launch.arrays) {
    const Count threads = excused_by_guess(input, array);
    if (threads == 0) continue;
    const record::Fault& fault = input.trace.summary->faults[array.region];
    const Count needed = array.element_at(fault.highest_address) + 1;
    const bool shared = array.space == record::Space::shared;
    const Size size = shared ? Size{counted(needed, "element")} : size_for(needed, launch.data);
    findings.push_back({.kind = FindingKind::assumed_size,
                        .message = fmt::format(
                            "Is {} {} long? gridscope guessed {}, and {} {} past that, as far as {}. {} says so.",
                            array.name, size.words, counted(array.elements(), "element"), counted(threads, "thread"),
                            agreeing(threads, "goes", "go"), element_name(array, needed - 1),
                            shared ? fmt::format("--shared {}", needed * array.element.bytes)
                                   : shell_line({"--array", array.name + "=" + size.expression})),
                        .line = record::first_line(fault),
                        .array = array.name,
                        .count = threads,
                        .thread = record::first_thread(fault),
                        .answers = answers_for(launch, array, needed, size)});
  }
}

}  // namespace gridscope
