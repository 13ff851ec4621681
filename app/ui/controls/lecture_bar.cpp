#include "app/ui/controls/lecture_bar.hpp"

#include "app/figure/views.hpp"

#include <ranges>

namespace gridscope::ui {
namespace {

struct BarButton {
  const char* id;
  std::string text;
  const char* tip;
  Command command;
  bool is_on = false;
};

/// Shows the buttons at the right of `row`, narrower if they must be, and cuts their room off it.
void bar_buttons(const Context& context, Box& row, const std::vector<BarButton>& buttons) {
  Widgets& widgets = context.widgets;
  double total = 0;
  for (const BarButton& each : buttons) total += widgets.button_width_for(each.text) + chip_gap;
  const double share = std::min(row.width() / total, 1.0);
  for (const BarButton& each : std::views::reverse(buttons)) {
    if (widgets.chip(each.id, take_right(row, widgets.button_width_for(each.text) * share, chip_gap * share), each.text,
                     each.is_on))
      context.send(each.command);
    widgets.tooltip(each.tip);
  }
}

void ask_menu(const Context& context, const Box& box) {
  const auto& [widgets, workspace, input, send] = context;
  if (workspace.view.question != Question::none) {
    if (widgets.chip("ask", box, "Ask", true)) send(ToggleQuestion{Question::none});
    return widgets.tooltip("Take the question back. Next shows its answer.");
  }
  const std::array<MenuItem, 3> items = {{{widgets.plain("How many threads are filtered?"), "Q"},
                                          {widgets.plain("Which element does this thread get?"), "Shift+Q"},
                                          {widgets.plain("Hide a number that I click")}}};
  if (const std::optional<int> chosen = widgets.menu("ask", box, widgets.plain("Ask"), items, -1))
    send(ToggleQuestion{static_cast<Question>(*chosen + 1)});
}

std::string place_text(const Workspace& workspace) {
  if (workspace.lecture.empty()) return "";
  return workspace.step == 0 ? "Cover" : fmt::format("Step {} of {}", workspace.step, workspace.lecture.size());
}

void step_menu(const Context& context, const Box& box) {
  const auto& [widgets, workspace, input, send] = context;
  std::vector<MenuItem> items;
  std::vector<Command> commands;
  const auto add = [&](const std::string& text, Command command, bool enabled, bool is_on = false) {
    items.push_back({widgets.plain(text), is_on ? "•" : "", enabled});
    commands.push_back(std::move(command));
  };
  const auto changing = [](auto change) { return Edit{[change](Workspace& next) { next.edit_step(change); }}; };
  add("Write its headline…", EditWords{EditWords::Part::headline}, true);
  add("Write its note…", EditWords{EditWords::Part::note}, true);
  add("Name the pinned launch…", EditWords{EditWords::Part::pinned_name}, workspace.pinned.has_value());
  add("Name this launch…", EditWords{EditWords::Part::own_name}, workspace.pinned.has_value());
  for (const auto& [name, panel] : panel_names) {
    const bool shown = (workspace.view.panels.*panel).value_or(panel != &Panels::source || workspace.figure.source);
    add(fmt::format("Present the {}", name),
        changing([=, own = panel](Slide& slide) { slide.view.panels.*own = !shown; }), true, shown);
  }
  const bool still = workspace.view.still;
  add("Go on through its stages, lines or phases", changing([=](Slide& slide) { slide.view.still = !still; }), true,
      !still);
  add("Keep the changes to its picture", Edit{[](Workspace& next) {
        next.walk_start.reset();
        next.on_arrival = next.slide();
      }},
      workspace.on_arrival != workspace.slide());
  if (const std::optional<int> chosen = widgets.menu("this_step", box, widgets.plain("This step"), items, -1))
    send(commands[*chosen]);
}

}  // namespace

void lecture_bar(const Context& context, const Box& bar) {
  constexpr double move_width = 56;
  constexpr double place_width = 96;
  constexpr double ask_width = 64;
  const auto& [widgets, workspace, input, send] = context;
  const bool presenting = workspace.mode == Mode::presenting;
  widgets.fill(bar, widgets.theme.panel);
  Box row = row_in(bar, card_margin, low_control_height);
  if (widgets.button("back", take_left(row, move_width, chip_gap), "Back")) send(Move{Move::Through::presentation, -1});
  widgets.tooltip("Key: PageUp");
  if (widgets.button("next", take_left(row, move_width, control_gap), "Next", Emphasis::primary))
    send(Move{Move::Through::presentation, 1});
  widgets.tooltip("Show the answer, the next stage or the next step.  Key: PageDown");
  widgets.label(row.cut_left(workspace.lecture.empty() ? 0 : place_width), widgets.muted(place_text(workspace)),
                Align::left, body_text);
  const bool builds_up = view_type(workspace.view.kind).has_stages && workspace.view.stage != Stage::arrows;
  std::vector<BarButton> buttons = {
      {"bar.play", workspace.next_step_at ? "Pause" : "Play", "Go through the stages, lines or phases.  Key: Y",
       Action::toggle_play, workspace.next_step_at.has_value()},
      {"build_up", "Build up", "Start with the data alone, and add one thing with each Next.  Key: U",
       Action::toggle_build_up, builds_up},
      {"compare", "Compare", "Pin this launch, and then change it to compare the two.  Key: V", Action::toggle_pin,
       workspace.pinned.has_value()},
      {"sweep", "Sweep", "Run many sizes, and plot the filtered threads.  Key: S", ToggleSweep{&Scene::data},
       workspace.sweep.has_value()},
      {"add_step", "Add as step", "Make this picture the next step of a lecture.", Action::add_step},
      {"lessons", "Lessons", "Key: H", ToggleMode{Mode::gallery}}};
  if (presenting) {
    buttons.insert(buttons.begin() + 4, {"bar.source", "Source", "Show the kernel beside the picture.  Key: K",
                                         Action::toggle_source, workspace.shows_source_beside()});
    buttons.insert(buttons.end(),
                   {{"help", "Help", "List the keys.  Key: ?", Action::toggle_keys, workspace.listing_keys},
                    {"exit", "Exit", "Leave the full screen.  Key: Esc", ToggleMode{Mode::presenting}}});
  }
  row.left += ask_width + chip_gap;
  bar_buttons(context, row, buttons);
  ask_menu(context, {row.right - ask_width, row.top, row.right, row.bottom});
}

void steps_bar(const Context& context, const Box& bar) {
  constexpr double menu_width = 106;
  constexpr double step_width = 32;
  const auto& [widgets, workspace, input, send] = context;
  widgets.fill(bar, widgets.theme.panel);
  widgets.fill(Box(bar).cut_top(1), widgets.theme.rule);
  Box row = row_in(bar, card_margin, low_control_height);
  step_menu(context, take_right(row, menu_width, chip_gap));
  const auto moving = [](int direction) { return Edit{[=](Workspace& next) { next.move_step(direction); }}; };
  bar_buttons(context, row,
              {{"earlier", "Earlier", "Swap this step with the one before it.", moving(-1)},
               {"later", "Later", "Swap this step with the one after it.", moving(1)},
               {"delete_step", "Delete", "Delete this step.", Edit{&Workspace::delete_step}}});
  const Count steps = std::ssize(workspace.lecture);
  const Count shown = std::clamp<Count>(static_cast<Count>(row.width() / (step_width + tiny_gap)), 1, steps);
  const Count first = std::clamp<Count>(workspace.step - shown / 2, 1, steps - shown + 1);
  for (Count step = first; step < first + shown; ++step) {
    if (widgets.chip(fmt::format("step.{}", step), take_left(row, step_width, tiny_gap), std::to_string(step),
                     step == workspace.step))
      send(Edit{[step](Workspace& next) { next.go_to_step(step); }});
    const Slide& slide = workspace.lecture[step - 1];
    widgets.tooltip(!slide.view.headline.empty() ? slide.view.headline
                    : !slide.note.empty()        ? slide.note
                                                 : slide.scene.title);
  }
}

}  // namespace gridscope::ui
