#include "app/figure/pages/comparison.hpp"

#include "app/base/words.hpp"
#include "app/figure/views.hpp"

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

Changes outcome_changes(const FigureData& pinned, const FigureData& current, const ViewComparison& comparison) {
  if (comparison.counts == nullptr) return {};
  const std::vector<ComparedCount> before = comparison.counts(pinned);
  const std::vector<ComparedCount> after = comparison.counts(current);
  Changes changes;
  for (std::size_t i = 0; i < before.size(); ++i) {
    const std::optional<Count> from = before[i].value;
    const std::optional<Count> to = after[i].value;
    if (from && to && from != to)
      changes.push_back(fmt::format("{} {} from {} to {}", before[i].name, to > from ? "rise" : "fall", grouped(*from),
                                    grouped(*to)));
  }
  return changes;
}

void draw_half(ViewContext& context, const std::string& name, Box box) {
  View plain = context.view;
  plain.headline.clear();
  Spans title = context.pen.spans(view_headline(context.figure_data, nullptr, plain).title, Font::sans_bold);
  title.insert(title.begin(), {name + ": ", Font::sans, context.pen.theme.muted});
  const double height = context.pen.paragraph(title, box, text_size::heading, box.width() < 700 ? 3 : 1);
  // Side by side, the two pictures start at one height.
  box.top += std::max(height, view_type(plain.kind).comparison.side_by_side ? 2.6 * text_size::heading : 0) + 8;
  draw_view(context, box);
}

}  // namespace

Headline compare(const FigureData& pinned, const FigureData& current, ViewKind kind) {
  const Changes launch = launch_changes(pinned, current);
  const ViewComparison& comparison = view_type(kind).comparison;
  const Changes outcome = outcome_changes(pinned, current, comparison);
  if (launch.empty() && outcome.empty()) return {{{"The two launches are alike"}}, "Change one to see what it does."};
  if (outcome.empty() && pinned.trace.program->name != current.trace.program->name)
    return {{{fmt::format("{} and {}, on the same data", pinned.trace.program->name, current.trace.program->name)}},
            capitalised(listed(launch)) + "."};
  return {{{outcome.empty() ? std::string(comparison.when_equal) : capitalised(listed(outcome))}},
          launch.empty() ? "Only the arguments differ." : capitalised(listed(launch)) + "."};
}

PairedViews paired_views(const FigureData& current, const FigureData* pinned, const View& view) {
  PairedViews views{view,
                    {.kind = view.kind,
                     .orbit = view.orbit,
                     .labels = view.labels,
                     .element_labels = view.element_labels,
                     .stage = view.stage,
                     .question = view.question == Question::number ? Question::none : view.question,
                     .step = view.step,
                     .one_warp = view.one_warp,
                     .card = view.card,
                     .held = view.held}};
  if (const auto match = view_type(view.kind).comparison.match; match != nullptr && pinned != nullptr)
    match(current, views.current, *pinned, views.pinned);
  return views;
}

bool stands_side_by_side(const View& view, double width) {
  return view_type(view.kind).comparison.side_by_side && width >= 1.25 * narrow_width;
}

void draw_comparison(ViewContext& context, const FigureData& pinned, Box box) {
  const PairedViews views = paired_views(context.figure_data, &pinned, context.view);
  // The pinned launch is drawn with the same pen, but cannot be pointed at.
  Layout inert;
  ViewContext other{pinned, views.pinned, inert, context.pen, Medium::page, context.row_label_width};
  const auto& [pinned_name, own_name] = context.view.sides;
  const bool in_row = stands_side_by_side(context.view, box.width());
  draw_half(other, pinned_name.empty() ? "Pinned" : pinned_name,
            in_row ? box.cut_left(box.width() / 2 - part_gap) : box.cut_top((box.height() - part_gap) / 2));
  context.layout.pinned_blocks = std::move(inert.wanted_blocks);
  in_row ? box.left += 2 * part_gap : box.top += part_gap;
  ViewContext own{context.figure_data, views.current,  context.layout,
                  context.pen,         context.medium, context.row_label_width};
  draw_half(own, own_name.empty() ? "Now" : own_name, box);
}

}  // namespace gridscope
