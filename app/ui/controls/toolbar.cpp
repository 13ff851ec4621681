#include "app/ui/controls/toolbar.hpp"

#include <utility>

#include "app/figure/views.hpp"
#include "app/ui/state/navigation.hpp"

namespace gridscope::ui {
namespace {

/// The menu lists the views, and then the choices for what is written on the cells.
void view_menu(const Context& context, const Box& box) {
  const auto& [widgets, workspace, input, send] = context;
  const View& view = workspace.view;
  std::vector<MenuItem> items;
  std::vector<Command> commands;
  for (int i = 0; i < std::max(views_of(workspace.scene), static_cast<int>(view.kind) + 1); ++i) {
    const ViewType& type = view_type(static_cast<ViewKind>(i));
    items.push_back({widgets.bold(std::string(type.title)), std::string(type.question)});
    commands.emplace_back(Edit{[i](Workspace& next) { switch_view(next, static_cast<ViewKind>(i)); }});
  }
  const auto add = [&]<class Value>(const std::string& text, Value View::* option, Value value) {
    items.push_back({widgets.plain(text), view.*option == value ? "•" : ""});
    commands.emplace_back(Edit{[=](Document& document) { document.view.*option = value; }});
  };
  const LabelChoice labels = view_type(view.kind).labels;
  if (labels == LabelChoice::cells) {
    add("Cells: value", &View::element_labels,
        view.element_labels == ElementLabels::index ? ElementLabels::index : ElementLabels::value);
    add("Cells: the thread that writes", &View::element_labels, ElementLabels::thread);
  } else if (labels != LabelChoice::none) {
    for (std::size_t i = 0; i < label_names.size(); ++i)
      add(fmt::format("Threads: {}", label_names[i]), &View::labels, static_cast<Labels>(i));
  }
  if (labels == LabelChoice::threads_and_elements) {
    for (std::size_t i = 0; i < element_label_names.size(); ++i)
      add(fmt::format("Elements: {}", element_label_names[i]), &View::element_labels, static_cast<ElementLabels>(i));
    items.push_back({widgets.plain("How a 2D array lies in memory"), view.flat ? "•" : ""});
    commands.emplace_back(Edit{[](Document& document) { document.view.flat = !document.view.flat; }});
  }
  const auto current = static_cast<int>(view.kind);
  const Span shown = widgets.plain("View: " + items[current].label.text);
  if (const std::optional<int> chosen = widgets.menu("labels", box, shown, items, current)) send(commands[*chosen]);
}

void show_status(Widgets& widgets, const Workspace& workspace, const Box& box) {
  constexpr double pitch = caption_text * 1.2;
  const Span span{engine_status(workspace), Font::sans, workspace.is_slow ? widgets.theme.accent : widgets.theme.muted};
  widgets.draw([&](Pen& pen) {
    std::vector<Spans> lines = pen.wrapped({span}, caption_text, box.width());
    if (lines.size() > 3) lines = {lines[0], lines[1], {{"…", span.font, span.colour}}};
    double y = box.centre().y - real(std::ssize(lines) - 1) * pitch / 2;
    for (Spans& line : lines) {
      pen.add(Text{std::move(line), {box.right, y}, caption_text, Align::right});
      y += pitch;
    }
  });
  widgets.area("status", box);
  if (!span.text.empty()) widgets.tooltip(span.text);
}

}  // namespace

std::string engine_status(const Workspace& workspace) {
  const EngineUsed& engine = workspace.results.engine;
  if (workspace.is_slow) return "Running…";
  if (!workspace.results.figure_data) return "";
  return engine.gpu ? "Ran on the GPU: " + engine.note : "Ran on the CPU. " + engine.note;
}

void Toolbar::show(const Context& context, const Box& bar) {
  constexpr double go_to_width = 96;
  constexpr double filtered_width = 104;
  constexpr double fit_width = 44;
  constexpr double small_width = 54;
  constexpr double room_for_all_buttons = 560;
  const auto& [widgets, workspace, input, send] = context;
  const double menu_width = view_type(workspace.view.kind).explains == Explains::accesses ? 138 : 184;
  Box row = row_in(bar, 2 * section_gap);
  if (widgets.button("present", take_right(row, wide_button_width, chip_gap), "Present"))
    send(ToggleMode{Mode::presenting});
  widgets.tooltip("Fill the screen, with large text.  Key: F5.  Press ? to see all keys.");
  if (widgets.chip("teach", take_right(row, small_width, chip_gap), "Teach",
                   workspace.teaching || !workspace.lecture.empty()))
    send(Edit{[](Workspace& next) { next.teaching = !next.teaching; }});
  widgets.tooltip("Show the buttons that build a picture up, ask, compare, and make a lecture.");
  if (widgets.chip("help", take_right(row, small_width, control_gap), "Help", workspace.listing_keys))
    send(Action::toggle_keys);
  widgets.tooltip("List the keys.  Key: ?");
  go_to_field(context, take_left(row, go_to_width, control_gap));
  if (row.width() > room_for_all_buttons) {
    if (widgets.button("filtered", take_left(row, filtered_width, control_gap), "First filtered"))
      send(Action::go_to_first_filtered);
    widgets.tooltip("Go to the first thread that the boundary check stops, or would stop.  Key: F");
  }
  if (widgets.button("fit", take_left(row, fit_width, control_gap), "Fit")) send(Action::fit);
  widgets.tooltip("Show the whole launch.  Key: Home or 0");
  view_menu(context, take_left(row, menu_width, 2 * control_gap));
  show_status(widgets, workspace, row);
}

void Toolbar::show_presenting(const Context& context, const Box& stage) {
  if (wants_focus_ || in_use_ || sent_ || !context.workspace.go_to_error.empty())
    go_to_field(context, Box::around(stage.origin() + Point{130, 130}, 200, control_height));
}

void Toolbar::go_to_field(const Context& context, const Box& box) {
  constexpr Point largest_card{700, 38};
  const auto& [widgets, workspace, input, send] = context;
  const std::string& error = workspace.go_to_error;
  if (std::exchange(sent_, false) && error.empty()) destination_.clear();
  const bool takes_focus = std::exchange(wants_focus_, false);
  if (takes_focus) ImGui::SetKeyboardFocusHere();
  const FieldInput edit = widgets.text_field("go_to", box, destination_, {.wrong = !error.empty(), .hint = "Go to…"});
  in_use_ = takes_focus || edit.active;
  widgets.tooltip("Type an index (1000), a place in the data (15, 2), or a block and a thread (3:232).  Key: G");
  if (!error.empty()) {
    const Span span{error, Font::sans, widgets.theme.illegal.strong};
    const double width =
        std::min(widgets.fonts.width(error, Font::sans, control_text) + 2 * section_gap + 2, largest_card.x);
    const Box card{box.left, box.bottom + small_gap, box.left + width, box.bottom + small_gap + largest_card.y};
    widgets.painter.paint(Rect{card, widgets.theme.illegal.pale, {span.colour}, control_radius});
    widgets.label(card.grown(-section_gap), span);
  }
  if (edit.changed) send(Action::dismiss_messages);
  sent_ = edit.entered && !destination_.empty();
  if (sent_) send(GoToNamed{destination_});
}

}  // namespace gridscope::ui
