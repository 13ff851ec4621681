#include "app/ui/panels/export_panel.hpp"
#include "app/base/words.hpp"
#include "app/pipeline/live/bundle.hpp"

#include <fmt/format.h>

namespace gridscope::ui {
namespace {

constexpr double points_per_centimetre = 72 / 2.54;
constexpr double option_name_width = 104;
constexpr double option_value_width = 96;
constexpr double save_button_height = 38;

Box next_row(Box& box) { return take_top(box, control_height, chip_gap); }

/// Shows a named row with a choice among `names`.
std::optional<int> choice(Widgets& widgets, Box& box, const std::string& name, std::span<const std::string_view> names,
                          auto current) {
  Box row = next_row(box);
  widgets.label(row.cut_left(option_name_width), widgets.bold(name));
  return widgets.segments(name, row, std::vector<std::string>(names.begin(), names.end()), static_cast<int>(current));
}

/// Shows a named row with a slider that moves in steps.
std::optional<double> amount(Widgets& widgets, Box& box, const std::string& name, double value, Interval range,
                             double step, const std::string& shown) {
  Box row = next_row(box);
  widgets.label(row.cut_left(option_name_width), widgets.bold(name));
  widgets.label(row.cut_right(option_value_width), {shown, Font::mono, widgets.theme.ink}, Align::right);
  const std::optional<double> position = widgets.slider(name, row, (value - range.from) / range.length());
  return position ? std::optional(range.from + step * std::round(*position * range.length() / step)) : std::nullopt;
}

void frames_menu(const Context& context, Box row) {
  const auto& [widgets, workspace, input, send] = context;
  const bool is_lecture = !workspace.lecture.empty();
  const bool holds_all = is_lecture && (workspace.export_ending == ".pdf" || workspace.export_ending == ".gif");
  // The items after the first are in the order of `Animation`.
  const std::array<MenuItem, 6> items = {{{widgets.plain("only this picture"), "", !holds_all},
                                          {widgets.plain("the lecture's steps"), "", is_lecture},
                                          {widgets.plain("the build-up")},
                                          {widgets.plain("a sweep of the size")},
                                          {widgets.plain("line by line")},
                                          {widgets.plain("phase by phase")}}};
  const int current = workspace.export_frames ? static_cast<int>(*workspace.export_frames) + 1 : holds_all ? 1 : 0;
  widgets.label(row.cut_left(option_name_width), widgets.bold("Frames"));
  const std::optional<int> chosen = widgets.menu("frames", row, items[current].label, items, current);
  if (!chosen) return;
  send(Edit{[frames = *chosen > 0 ? std::optional(static_cast<Animation>(*chosen - 1))
                                  : std::nullopt](Workspace& next) { next.export_frames = frames; }});
}

void live_page_controls(const Context& context, Box box) {
  Widgets& widgets = context.widgets;
  const std::string words = fmt::format(
      "A live page is one file for a course site. It runs this kernel in the reader's browser, with the sliders, the "
      "views and a lecture's steps, for up to {} threads.",
      grouped(most_page_threads));
  box.top += small_gap;
  widgets.draw([&](Pen& pen) { box.top += pen.paragraph({widgets.plain(words)}, box, body_text, 9) + section_gap; });
  if (widgets.button("save_figure", take_top(box, save_button_height, button_gap), "Save the page…", Emphasis::primary))
    context.send(FileAction::export_figure);
}

}  // namespace

void ExportPanel::preview(const Context& context, const Box& box) {
  const auto& [widgets, workspace, input, send] = context;
  const PipelineState& results = workspace.results;
  const Document& document = workspace;
  const Theme& theme = widgets.theme;
  widgets.fill(box, theme.rule);
  if (!results.figure_data || !results.scene || !results.plan) return;
  if (figure_data_ != results.figure_data || pinned_ != workspace.pinned_data || document_ != document) {
    figure_data_ = results.figure_data;
    pinned_ = workspace.pinned_data;
    document_ = document;
    page_ = lay_out_page(*figure_data_, listing_of(*results.plan), document_, widgets.fonts, pinned_.get());
  }
  const Box room = box.grown(-card_margin);
  const double scale = std::min({room.width() / page_.size.x, room.height() / page_.size.y, 1.5});
  const Box sheet = Box::around(room.centre(), page_.size.x * scale, page_.size.y * scale);
  widgets.boxes["preview"] = sheet;
  widgets.painter.paint(Rect{sheet, workspace.figure.transparent ? Colour() : theme.paper, {theme.muted.faded(0.4)}});
  widgets.painter.paint(transformed(page_.figure, scale, sheet.origin()));
}

void ExportPanel::controls(const Context& context, Box box) {
  const auto& [widgets, workspace, input, send] = context;
  constexpr std::array<std::string_view, 6> formats = {"PDF", "SVG", "PNG", "TikZ", "GIF", "HTML"};
  constexpr std::array<std::string_view, 6> endings = {".pdf", ".svg", ".png", ".tex", ".gif", ".html"};
  FigureStyle style = workspace.figure;
  if (const auto chosen = choice(widgets, box, "Format", formats,
                                 std::ranges::find(endings, workspace.export_ending) - endings.begin()))
    send(Edit{[ending = endings[*chosen]](Workspace& next) { next.export_ending = ending; }});
  if (workspace.export_ending == ".html") return live_page_controls(context, box);
  frames_menu(context, next_row(box));
  if (const auto chosen = choice(widgets, box, "Theme", theme_names, style.theme))
    style.theme = static_cast<ThemeName>(*chosen);
  if (const auto chosen = choice(widgets, box, "Made for", preset_names, style.preset)) {
    style.preset = static_cast<Preset>(*chosen);
    style.width = 0;
  }
  const double points = page_.size.x * page_.points_per_unit;
  const double centimetres = points / points_per_centimetre;
  if (const auto width =
          amount(widgets, box, "Width", centimetres, {8.5, 40}, 0.5, fmt::format("{:.1f} cm", centimetres)))
    style.width = std::round(*width * points_per_centimetre);
  if (workspace.export_ending == ".png") {
    style.scale =
        amount(widgets, box, "Scale", style.scale, {1, 8}, 0.5, fmt::format("{:.0f} px", points * style.scale))
            .value_or(style.scale);
  }
  box.top += small_gap;
  for (const FigureSwitch& each : figure_switches) {
    const Box row = box.cut_top(control_height + 1);
    widgets.label(row, widgets.plain(std::string(each.meaning)));
    if (widgets.toggle(std::string(each.name), row, style.*each.value)) style.*each.value = !(style.*each.value);
  }
  if (style != workspace.figure) send(Edit{[style](Document& document) { document.figure = style; }});
  box.top += section_gap;
  if (widgets.button("save_figure", take_top(box, save_button_height, button_gap), "Save the figure…",
                     Emphasis::primary))
    send(FileAction::export_figure);
  Box row = next_row(box);
  if (widgets.button("copy_picture", take_left(row, (row.width() - button_gap) / 2, button_gap), "Copy the picture"))
    send(FileAction::copy_picture);
  if (widgets.button("copy_command", row, "Copy as command")) send(FileAction::copy_command);
  caption(context, box);
}

void ExportPanel::caption(const Context& context, Box box) const {
  const auto& [widgets, workspace, input, send] = context;
  for (const auto& entry : {std::pair{"Caption", &page_.caption}, {"Alt text", &page_.alt_text}}) {
    const std::string& text = *entry.second;
    box.top += button_gap;
    Box row = box.cut_top(chip_height + 1);
    if (widgets.button(entry.first, row.cut_right(copy_button_width), "Copy")) {
      send(CopyText{text});
      send(Notice{"Copied."});
    }
    widgets.label(row, widgets.bold(entry.first));
    widgets.draw([&](Pen& pen) { box.top += pen.paragraph({widgets.muted(text)}, box, caption_text, 9); });
  }
}

}  // namespace gridscope::ui
