#include "app/ui/panels/program_bar.hpp"

#include <algorithm>

#include "app/base/words.hpp"
#include "app/ui/state/launch_choice.hpp"
#include "app/ui/state/program_status.hpp"

namespace gridscope::ui {
namespace {

constexpr double program_row_height = 32;
constexpr double program_bar_margin = 2 * section_gap;

Colour colour_of(Severity severity, const Theme& theme) {
  return severity == Severity::error     ? theme.illegal.strong
         : severity == Severity::warning ? theme.filtered.strong
                                         : theme.ink;
}

void offer_button(const Context& context, const Offer& offer, const Box& box, Emphasis emphasis) {
  if (context.widgets.button(offer.id, box, offer.title, emphasis)) context.send(offer.command);
  context.widgets.tooltip(offer.tooltip);
}

/// A program with many groups of launches gets a menu of those around the one on show.
void launch_menu(const Context& context, const ProgramRun& run, std::optional<std::size_t> shown, const Box& box) {
  constexpr std::size_t most_items = 20;
  const auto& [widgets, workspace, input, send] = context;
  const std::size_t all = run.launches.size();
  const std::size_t count = std::min(all, most_items);
  const std::size_t first = std::min(shown.value_or(0) - std::min(shown.value_or(0), count / 2), all - count);
  std::vector<MenuItem> items;
  for (std::size_t i = first; i < first + count; ++i) {
    constexpr double widest_name = 400;
    const LaunchGroup& launch = run.launches[i];
    const Finding* worst = worst_finding(launch);
    Span label{launch_text(launch.checked.plan), Font::mono,
               colour_of(worst != nullptr ? worst->severity : Severity::note, widgets.theme)};
    widgets.draw([&](Pen& pen) { label = pen.shortened(label, control_text, widest_name); });
    if (worst != nullptr) label.text += fmt::format("  {}", name_of(worst->severity));
    const std::string times = launch.times > 1 ? grouped(launch.times) + " × " : "";
    items.push_back({std::move(label), times + place_of(launch.site, workspace.program)});
  }
  const std::string name = shown ? fmt::format("{} of {}", *shown + 1, all) : "Launch";
  if (const std::optional<int> chosen =
          widgets.menu("launches", box, widgets.plain(name), items, shown ? static_cast<int>(*shown - first) : -1))
    send(ChooseLaunch{first + *chosen});
}

/// Cuts the room it needs off the right of `row`.
void launch_picker(const Context& context, const ProgramRun& run, Box& row) {
  constexpr double arrow_width = 24;
  constexpr double menu_width = 92;
  const auto& [widgets, workspace, input, send] = context;
  const ProgramState& program = workspace.program;
  const std::optional<std::size_t> shown = program.coming_launch ? program.coming_launch : program.launch;
  const std::size_t all = run.launches.size();
  if (widgets.button("launch.next", take_right(row, arrow_width, row_gap), "›"))
    send(ChooseLaunch{shown ? (*shown + 1) % all : 0});
  widgets.tooltip("Show main's next launch. Launches that repeat count as one.");
  launch_menu(context, run, shown, take_right(row, menu_width, row_gap));
  if (widgets.button("launch.previous", take_right(row, arrow_width, control_gap), "‹"))
    send(ChooseLaunch{(shown.value_or(0) + all - 1) % all});
  widgets.tooltip("Show main's previous launch.");
}

void status_row(const Context& context, const ProgramStatus& status, Box row) {
  const auto& [widgets, workspace, input, send] = context;
  const ProgramState& program = workspace.program;
  if (program.session) {
    if (widgets.button("timeline", take_right(row, wide_button_width, control_gap), "Timeline"))
      send(ToggleMode{Mode::timeline});
    widgets.tooltip("Show each of the program's CUDA calls, its findings and its output.");
  }
  if (program.run() != nullptr && program.run()->launches.size() > 1) launch_picker(context, *program.run(), row);

  const double offer_width = status.offer ? widgets.button_width_for(status.offer->title) : 0;
  const double origin_width = widgets.fonts.width(status.origin, Font::sans_bold, body_text);
  const Span verdict{status.verdict, status.severity == Severity::note ? Font::sans : Font::sans_bold,
                     colour_of(status.severity, widgets.theme)};
  const double verdict_width = std::min(widgets.fonts.width(verdict.text, verdict.font, body_text),
                                        row.width() - origin_width - offer_width - 2 * control_gap);
  if (!verdict.text.empty())
    widgets.label(take_right(row, verdict_width, control_gap), verdict, Align::right, body_text);

  Spans words = {{status.origin, Font::sans_bold, program.busy() ? widgets.theme.accent : widgets.theme.ink},
                 widgets.plain(status.detail)};
  widgets.draw([&](Pen& pen) {
    const double room = row.width() - (status.offer ? offer_width + control_gap : 0);
    if (pen.size_to_fit(words, body_text, room) < tiny_text) words.pop_back();
    const double size = pen.size_to_fit(words, body_text, room);
    const Box place = take_left(row, pen.width(words, size), control_gap);
    pen.add(Text{words, {place.left, place.centre().y}, size});
  });
  if (status.offer)
    offer_button(context, *status.offer, row.cut_left(offer_width),
                 program.launch || program.running() ? Emphasis::plain : Emphasis::primary);
}

void remark_row(const Context& context, const Remark& remark, std::size_t number, Box row) {
  constexpr std::size_t longest_text = 600;
  Widgets& widgets = context.widgets;
  const double offer_width = remark.offer ? widgets.button_width_for(remark.offer->title) : 0;
  const Span text{on_one_line(remark.text.substr(0, longest_text)), Font::sans,
                  remark.severity == Severity::error ? widgets.theme.illegal.strong : widgets.theme.ink};
  widgets.draw([&](Pen& pen) {
    const double room = row.width() - offer_width - control_gap;
    const double size = std::max(pen.size_to_fit({text}, body_text, room), tiny_text);
    const Span shown = pen.shortened(text, size, room + 0.1);
    const Box place = take_left(row, pen.width(shown, size), control_gap);
    pen.text(shown, {place.left, place.centre().y}, size);
    widgets.area(fmt::format("program.remark.{}", number), place);
    if (shown.text != text.text) widgets.tooltip(text.text);
  });
  if (remark.offer)
    offer_button(context, *remark.offer, row.cut_left(offer_width),
                 remark.severity == Severity::note ? Emphasis::primary : Emphasis::plain);
}

}  // namespace

void program_fields(const Context& context, Box& row) {
  constexpr double widest_field = 240;
  const auto& [widgets, workspace, input, send] = context;
  const auto width_of = [&](const char* name) { return widgets.fonts.width(name, Font::sans, body_text) + button_gap; };
  const double field_width = std::min(
      (row.width() - width_of("Arguments") - width_of("Input") - narrow_button_width) / 2 - section_gap, widest_field);
  const auto field = [&](const char* name, std::string ProgramState::* part, const char* hint) {
    widgets.label(row.cut_left(width_of(name)), widgets.plain(name), Align::left, body_text);
    std::string text = workspace.program.*part;
    const FieldInput edit = widgets.text_field("program " + lower_case(name), take_left(row, field_width, section_gap),
                                               text, {.hint = hint});
    if (edit.changed) send(Edit{[part, text](Workspace& next) { next.program.*part = text; }});
    if (edit.entered) send(Action::run_program_again);
  };
  field("Arguments", &ProgramState::arguments, "for main");
  field("Input", &ProgramState::input, "for stdin");
  widgets.tooltip("The program reads this as if you had typed it. Write \\n for a new line.");
  if (widgets.button("program.run", take_left(row, narrow_button_width, section_gap), "Run"))
    send(Action::run_program_again);
  widgets.tooltip(workspace.program.rights == Rights::confined
                      ? "Run main again, confined. It can read the files beside it, and change none."
                      : "Run main again, with your own rights.");
}

void program_bar(const Context& context, Box& stage) {
  const auto& [widgets, workspace, input, send] = context;
  const ProgramState& program = workspace.program;
  if (!program.can_run) return;
  const Theme& theme = widgets.theme;
  const ProgramStatus status = status_of(program);
  const Count rows = 1 + std::ssize(status.remarks) + (program.may_want_input ? 1 : 0);
  Box bar = stage.cut_top(real(rows) * program_row_height + 2 * tiny_gap);
  widgets.fill(bar, status.severity == Severity::error     ? theme.illegal.pale.faded(0.45)
                    : status.severity == Severity::warning ? theme.filtered.pale.faded(0.45)
                    : program.busy()                       ? theme.accent.faded(faint_tint)
                                                           : theme.panel);
  widgets.fill(Box(bar).cut_bottom(1), theme.rule);
  bar.top += tiny_gap;
  const auto next_row = [&] { return row_in(bar.cut_top(program_row_height), program_bar_margin, low_control_height); };
  status_row(context, status, next_row());
  for (std::size_t i = 0; i < status.remarks.size(); ++i) remark_row(context, status.remarks[i], i, next_row());
  if (!program.may_want_input) return;
  Box row = next_row();
  program_fields(context, row);
}

}  // namespace gridscope::ui
