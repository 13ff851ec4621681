#include "app/figure/pages/comparison.hpp"

#include "app/analysis/text/names.hpp"
#include "app/base/words.hpp"
#include "app/figure/views.hpp"
#include "app/figure/views/memory/memory.hpp"

namespace gridscope {
namespace {

using Changes = std::vector<std::string>;

Changes launch_changes(const FigureData& before, const FigureData& after) {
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

Changes outcome_changes(const FigureData& pinned, const FigureData& current, ViewKind kind) {
  const Counts& before = pinned.report.counts;
  const Counts& after = current.report.counts;
  Changes changes;
  const auto note = [&](std::string_view what, Count from, Count to) {
    if (from != to)
      changes.push_back(
          fmt::format("{} {} from {} to {}", what, to > from ? "rise" : "fall", grouped(from), grouped(to)));
  };
  if (kind == ViewKind::warps) {
    note("divergent warps", before.divergent_warps, after.divergent_warps);
    note("idle warps", before.idle_warps, after.idle_warps);
  }
  if (kind == ViewKind::memory && pinned.report.accesses && current.report.accesses) {
    const AccessTotals from = totals_of(*pinned.report.accesses);
    const AccessTotals to = totals_of(*current.report.accesses);
    note("sectors", from.sectors, to.sectors);
    if (from.bank_ways > 0 && to.bank_ways > 0) note("words in one bank", from.bank_ways, to.bank_ways);
  }
  if (kind == ViewKind::sms && pinned.analyses.schedule && current.analyses.schedule)
    note("warps on an SM", pinned.analyses.schedule->occupancy.warps, current.analyses.schedule->occupancy.warps);
  if (kind != ViewKind::mapping) return changes;
  const auto main = [](const Counts& counts) {
    return counts.main_array ? counts.arrays[*counts.main_array] : ArrayCounts();
  };
  note("illegal accesses", before.threads(is_illegal).count, after.threads(is_illegal).count);
  note("unwritten elements", main(before).unwritten.count, main(after).unwritten.count);
  note("elements with several writers", main(before).multi_written.count, main(after).multi_written.count);
  note("filtered threads", before.threads(is_filtered).count, after.threads(is_filtered).count);
  return changes;
}

void draw_half(ViewContext& context, const std::string& name, Box box) {
  Spans title = context.pen.spans(view_headline(context.figure_data, nullptr, context.view).title, Font::sans_bold);
  title.insert(title.begin(), {name + ": ", Font::sans, context.pen.theme.muted});
  box.top += context.pen.paragraph(title, box, 16, box.width() < 700 ? 3 : 1) + 8;
  draw_view(context, box);
}

}  // namespace

Headline compare(const FigureData& pinned, const FigureData& current, ViewKind kind) {
  const Changes launch = launch_changes(pinned, current);
  const Changes outcome = outcome_changes(pinned, current, kind);
  if (launch.empty() && outcome.empty()) return {{{"The two launches are alike"}}, "Change one to see what it does."};
  if (outcome.empty() && pinned.trace.program->name != current.trace.program->name)
    return {{{fmt::format("{} and {}, on the same data", pinned.trace.program->name, current.trace.program->name)}},
            capitalised(listed(launch)) + "."};
  const char* same = kind == ViewKind::mapping  ? "As many threads are filtered in both"
                     : kind == ViewKind::warps  ? "As many warps diverge in both"
                     : kind == ViewKind::memory ? "Both touch as many sectors"
                     : kind == ViewKind::sms    ? "An SM holds as many warps in both"
                                                : "The pinned launch, and this one";
  return {{{outcome.empty() ? same : capitalised(listed(outcome))}},
          launch.empty() ? "Only the arguments differ." : capitalised(listed(launch)) + "."};
}

PairedViews paired_views(const FigureData& current, const FigureData* pinned, const View& view) {
  PairedViews views{view,
                    {.kind = view.kind,
                     .orbit = view.orbit,
                     .labels = view.labels,
                     .element_labels = view.element_labels,
                     .step = view.step,
                     .one_warp = view.one_warp,
                     .card = view.card,
                     .held = view.held}};
  if (pinned != nullptr && view.kind == ViewKind::memory) match_accesses(current, views.current, *pinned, views.pinned);
  return views;
}

void draw_comparison(ViewContext& context, const FigureData& pinned, Box box) {
  constexpr double gap = 14;
  const PairedViews views = paired_views(context.figure_data, &pinned, context.view);
  // The pinned launch is drawn with the same pen, but cannot be pointed at.
  Layout inert;
  ViewContext other{pinned, views.pinned, inert, context.pen, false, context.row_label_width};
  draw_half(other, "Pinned", box.cut_top((box.height() - gap) / 2));
  context.layout.pinned_blocks = std::move(inert.wanted_blocks);
  box.top += gap;
  ViewContext own{context.figure_data, views.current,       context.layout,
                  context.pen,         context.interactive, context.row_label_width};
  draw_half(own, "Now", box);
}

}  // namespace gridscope
