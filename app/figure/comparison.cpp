#include "app/figure/comparison.hpp"

#include "app/analysis/names.hpp"
#include "app/base/words.hpp"
#include "app/figure/stages.hpp"

namespace gridscope {
namespace {

using Changes = std::vector<std::string>;

Changes launch_changes(const Picture& before, const Picture& after) {
  Changes changes;
  for (const auto& [name, part] :
       {std::pair{"the data", &Launch::data}, {"the block", &Launch::block}, {"the grid", &Launch::grid}}) {
    const Shape& from = before.launch().*part;
    const Shape& to = after.launch().*part;
    if (from != to)
      changes.push_back(fmt::format("{} goes from {} to {}", name, product_text(from.size, from.rank),
                                    product_text(to.size, to.rank)));
  }
  const Program& from = *before.trace.program;
  const Program& to = *after.trace.program;
  if (from.name != to.name) {
    changes.push_back(fmt::format("the kernel goes from {} to {}", from.name, to.name));
  } else if (from.source != to.source) {
    const auto more = std::ssize(to.conditions) - std::ssize(from.conditions);
    changes.emplace_back(more < 0   ? "the kernel loses a check"
                         : more > 0 ? "the kernel gains a check"
                                    : "the kernel's source differs");
  }
  return changes;
}

Changes outcome_changes(const Counts& before, const Counts& after) {
  Changes changes;
  const auto note = [&](std::string_view what, Count from, Count to) {
    if (from != to)
      changes.push_back(
          fmt::format("{} {} from {} to {}", what, to > from ? "rise" : "fall", grouped(from), grouped(to)));
  };
  const auto main = [](const Counts& counts) {
    return counts.main_array ? counts.arrays[*counts.main_array] : ArrayCounts();
  };
  note("illegal accesses", before.threads(is_illegal).count, after.threads(is_illegal).count);
  note("unwritten elements", main(before).unwritten.count, main(after).unwritten.count);
  note("elements with several writers", main(before).multi_written.count, main(after).multi_written.count);
  note("filtered threads", before.threads(is_filtered).count, after.threads(is_filtered).count);
  return changes;
}

void draw_half(Sheet& sheet, const std::string& name, Box box) {
  Spans title = sheet.pen.spans(staged_headline(sheet.picture, nullptr, sheet.view).title, Font::sans_bold);
  title.insert(title.begin(), {name + ": ", Font::sans, sheet.pen.theme.muted});
  box.top += sheet.pen.paragraph(title, box, 16, box.width() < 700 ? 3 : 1) + 8;
  draw_mapping(sheet, box);
}

}  // namespace

Headline compare(const Picture& pinned, const Picture& current) {
  const Changes launch = launch_changes(pinned, current);
  const Changes outcome = outcome_changes(pinned.report.counts, current.report.counts);
  if (launch.empty() && outcome.empty()) return {{{"The two launches are alike"}}, "Change one to see what it does."};
  if (outcome.empty() && pinned.trace.program->name != current.trace.program->name)
    return {{{fmt::format("{} and {}, on the same data", pinned.trace.program->name, current.trace.program->name)}},
            capitalised(listed(launch)) + "."};
  return {{{outcome.empty() ? "As many threads are filtered in both" : capitalised(listed(outcome))}},
          launch.empty() ? "Only the arguments differ." : capitalised(listed(launch)) + "."};
}

void draw_comparison(Sheet& sheet, const Picture& pinned, Box box) {
  constexpr double gap = 14;
  const View view{.orbit = sheet.view.orbit,
                  .labels = sheet.view.labels,
                  .element_labels = sheet.view.element_labels,
                  .held = sheet.view.held};
  // The pinned launch is drawn with the same pen, but cannot be pointed at.
  Layout inert;
  Sheet other{pinned, view, inert, sheet.pen, false, sheet.row_label_width};
  draw_half(other, "Pinned", box.cut_top((box.height() - gap) / 2));
  sheet.layout.pinned_blocks = std::move(inert.wanted_blocks);
  box.top += gap;
  draw_half(sheet, "Now", box);
}

}  // namespace gridscope
