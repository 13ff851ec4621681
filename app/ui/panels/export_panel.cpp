#include "app/ui/panels/export_panel.hpp"

#include <fmt/format.h>

namespace gridscope::ui {
namespace {

constexpr double points_per_centimetre = 72 / 2.54;
constexpr double option_name_width = 104;

Box next_row(Box& box) {
  const Box row = box.cut_top(control_height);
  box.top += 5;
  return row;
}

/// A named row with a choice of one among `names`.
std::optional<int> choice(Widgets& widgets, Box& box, const std::string& name, std::span<const std::string_view> names,
                          auto current) {
  Box row = next_row(box);
  widgets.label(row.cut_left(option_name_width), {name, Font::sans_bold, widgets.theme.ink});
  return widgets.segments(name, row, std::vector<std::string>(names.begin(), names.end()), static_cast<int>(current));
}

/// A named row with a slider that moves in steps.
std::optional<double> amount(Widgets& widgets, Box& box, const std::string& name, double value, Interval range,
                             double step, const std::string& shown) {
  Box row = next_row(box);
  widgets.label(row.cut_left(option_name_width), {name, Font::sans_bold, widgets.theme.ink});
  widgets.label(row.cut_right(96), {shown, Font::mono, widgets.theme.ink}, Align::right);
  const std::optional<double> position = widgets.slider(name, row, (value - range.from) / range.length());
  return position ? std::optional(range.from + step * std::round(*position * range.length() / step)) : std::nullopt;
}

}  // namespace

void ExportPanel::preview(Widgets& widgets, const Workspace& workspace, const Box& box) {
  const PipelineState& results = workspace.results;
  const Theme& theme = widgets.theme;
  widgets.painter.paint(Rect{.box = box, .fill = theme.rule});
  if (!results.figure_data || !results.scene || !results.plan) return;
  if (figure_data_ != results.figure_data || pinned_ != workspace.pinned_data || document_ != workspace.document()) {
    figure_data_ = results.figure_data;
    pinned_ = workspace.pinned_data;
    document_ = workspace.document();
    page_ = lay_out_page(*figure_data_, listing_of(*results.plan), document_, widgets.fonts, pinned_.get());
  }
  const Box room = box.grown(-20);
  const double scale = std::min({room.width() / page_.size.x, room.height() / page_.size.y, 1.5});
  const Box context = Box::around(room.centre(), page_.size.x * scale, page_.size.y * scale);
  widgets.boxes["preview"] = context;
  widgets.painter.paint(Rect{context, workspace.figure.transparent ? Colour() : theme.paper, {theme.muted.faded(0.4)}});
  widgets.painter.paint(transformed(page_.figure, scale, context.origin()));
}

void ExportPanel::controls(Widgets& widgets, Workspace& workspace, Box box) {
  constexpr std::array<std::string_view, 4> formats = {"PDF", "SVG", "PNG", "TikZ"};
  constexpr std::array<std::string_view, 4> endings = {".pdf", ".svg", ".png", ".tex"};
  FigureStyle& style = workspace.figure;
  if (const auto chosen = choice(widgets, box, "Format", formats,
                                 std::ranges::find(endings, workspace.export_ending) - endings.begin())) {
    workspace.export_ending = endings[*chosen];
  }
  if (const auto chosen = choice(widgets, box, "Theme", theme_names, style.theme))
    style.theme = static_cast<ThemeName>(*chosen);
  if (const auto chosen = choice(widgets, box, "Made for", preset_names, style.preset)) {
    style.preset = static_cast<Preset>(*chosen);
    style.width = 0;
  }
  const double points = page_.size.x * page_.points_per_unit;
  const double centimetres = points / points_per_centimetre;
  if (const auto width =
          amount(widgets, box, "Width", centimetres, {8.5, 40}, 0.5, fmt::format("{:.1f} cm", centimetres))) {
    style.width = std::round(*width * points_per_centimetre);
  }
  if (workspace.export_ending == ".png") {
    style.scale =
        amount(widgets, box, "Scale", style.scale, {1, 8}, 0.5, fmt::format("{:.0f} px", points * style.scale))
            .value_or(style.scale);
  }
  box.top += 6;
  for (const FigureSwitch& each : figure_switches) {
    const Box row = box.cut_top(control_height + 1);
    widgets.label(row, {std::string(each.meaning), Font::sans, widgets.theme.ink});
    if (widgets.toggle(std::string(each.name), row, style.*each.value)) style.*each.value = !(style.*each.value);
  }
  box.top += 12;
  if (widgets.button("save_figure", box.cut_top(38), "Save the figure…", true))
    workspace.action = Action::export_figure;
  box.top += 8;
  Box row = next_row(box);
  if (widgets.button("copy_picture", row.cut_left(row.width() / 2 - 4), "Copy the picture"))
    workspace.action = Action::copy_picture;
  row.left += 8;
  if (widgets.button("copy_command", row, "Copy as command")) workspace.action = Action::copy_command;
  caption(widgets, workspace, box);
}

void ExportPanel::caption(Widgets& widgets, Workspace& workspace, Box box) const {
  for (const auto& entry : {std::pair{"Caption", &page_.caption}, {"Alt text", &page_.alt_text}}) {
    const std::string& text = *entry.second;
    box.top += 8;
    Box row = box.cut_top(26);
    if (widgets.button(entry.first, row.cut_right(58), "Copy")) {
      ImGui::SetClipboardText(text.c_str());
      workspace.notice = {"Copied."};
    }
    widgets.label(row, {entry.first, Font::sans_bold, widgets.theme.ink});
    widgets.draw([&](Pen& pen) { box.top += pen.paragraph({{text, Font::sans, pen.theme.muted}}, box, 13, 9); });
  }
}

}  // namespace gridscope::ui
