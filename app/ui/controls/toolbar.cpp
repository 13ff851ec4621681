#include "app/ui/controls/toolbar.hpp"

#include <utility>

#include "app/figure/go_to.hpp"
#include "app/figure/views.hpp"
#include "app/ui/actions/keys.hpp"
#include "app/ui/controls/view_controls.hpp"

namespace gridscope::ui {
namespace {

/// The views, and then what the mapping writes on its cells.
void show_menu(Widgets& widgets, Workspace& workspace, const Box& box) {
  View& view = workspace.view;
  constexpr auto views = static_cast<int>(view_names.size());
  std::vector<MenuItem> items = {{{"Mapping", Font::sans_bold, widgets.theme.ink}, "Which thread gets which element?"}};
  for (int i = 1; i < views; ++i) {
    const ViewType& type = *type_of(static_cast<ViewKind>(i));
    items.push_back({{std::string(type.title), Font::sans_bold, widgets.theme.ink}, std::string(type.question)});
  }
  const auto add = [&](std::string text, bool on) {
    items.push_back({{std::move(text), Font::sans, widgets.theme.ink}, on ? "•" : ""});
  };
  constexpr auto thread_choices = static_cast<int>(label_names.size());
  constexpr auto element_choices = static_cast<int>(element_label_names.size());
  for (int i = 0; i < thread_choices; ++i)
    add(fmt::format("Threads: {}", label_names[i]), i == static_cast<int>(view.labels));
  for (int i = 0; i < element_choices; ++i)
    add(fmt::format("Elements: {}", element_label_names[i]), i == static_cast<int>(view.element_labels));
  add("A 2D array's flat memory", view.flat);
  const auto current = static_cast<int>(view.kind);
  if (view.kind != ViewKind::mapping) items.resize(views + (view.kind == ViewKind::warps ? thread_choices : 0));
  const Span shown{"View: " + items[current].label.text, Font::sans, widgets.theme.ink};
  const int chosen = widgets.menu("labels", box, shown, items, current).value_or(-1) - views;
  if (chosen < 0 && chosen >= -views) {
    switch_view(workspace, static_cast<ViewKind>(chosen + views));
  } else if (chosen >= thread_choices + element_choices) {
    view.flat = !view.flat;
  } else if (chosen >= thread_choices) {
    view.element_labels = static_cast<ElementLabels>(chosen - thread_choices);
  } else if (chosen >= 0) {
    view.labels = static_cast<Labels>(chosen);
  }
}

std::string engine_sentence(const EngineUsed& engine) {
  return engine.gpu ? "Ran on the GPU: " + engine.note : "Ran on the CPU. " + engine.note;
}

}  // namespace

void Toolbar::show(Widgets& widgets, Workspace& workspace, Box box, bool slow) {
  constexpr double gap = 10;
  const Theme& theme = widgets.theme;
  box = Box::around(box.centre(), box.width() - 48, control_height);
  if (widgets.button("present", box.cut_right(76), "Present")) workspace.presenting = true;
  widgets.tooltip("Full screen, with large type.  Key: F5.  ? lists all keys");
  box.right -= gap;
  go_to(widgets, workspace, box.cut_left(96));
  box.left += gap;
  if (box.width() > 560) {
    if (widgets.button("filtered", box.cut_left(104), "First filtered")) go_to_first_filtered(workspace);
    widgets.tooltip("Go to the first thread that the check filters, or would.  Key: F");
    box.left += gap;
  }
  if (widgets.button("fit", box.cut_left(44), "Fit")) workspace.to_fit = true;
  widgets.tooltip("Show the whole launch.  Key: Home or 0");
  box.left += gap;
  show_menu(widgets, workspace, box.cut_left(workspace.view.kind == ViewKind::mapping ? 138 : 184));
  box.left += 2 * gap;

  const PipelineState& results = workspace.results;
  status_ = slow ? "Running…" : results.figure_data ? engine_sentence(results.engine) : "";
  const Span span{status_, Font::sans, slow ? theme.accent : theme.muted};
  widgets.draw([&](Pen& pen) {
    constexpr double size = 13;
    std::vector<Spans> lines = pen.wrapped({span}, size, box.width());
    if (lines.size() > 3) lines = {lines[0], lines[1], {{"…", span.font, span.colour}}};
    double y = box.centre().y - real(std::ssize(lines) - 1) * size * 0.6;
    for (Spans& line : lines) {
      pen.add(Text{std::move(line), {box.right, y}, size, Align::right});
      y += size * 1.2;
    }
  });
  widgets.area("status", box);
  if (!status_.empty()) widgets.tooltip(status_);
}

void Toolbar::show_presenting(Widgets& widgets, Workspace& workspace, const Box& stage) {
  if (workspace.to_focus_go_to || going_ || !complaint_.empty())
    go_to(widgets, workspace, Box::around({stage.left + 130, stage.top + 130}, 200, control_height));
}

void Toolbar::go_to(Widgets& widgets, Workspace& workspace, const Box& box) {
  const bool called = std::exchange(workspace.to_focus_go_to, false);
  if (called) ImGui::SetKeyboardFocusHere();
  const TextEdit edit = widgets.text_field("go_to", box, destination_, !complaint_.empty(), "Go to…");
  going_ = called || edit.active;
  widgets.tooltip("An index such as 1000, a place such as 15, 2, or block:thread such as 3:232.  Key: G");
  if (edit.changed || ImGui::IsMouseClicked(ImGuiMouseButton_Left) || ImGui::IsKeyPressed(ImGuiKey_Escape))
    complaint_.clear();
  if (!complaint_.empty()) {
    const Span span{complaint_, Font::sans, widgets.theme.illegal.strong};
    const double width = std::min(widgets.fonts.width(complaint_, Font::sans, control_text) + 26, 700.0);
    const Box card{box.left, box.bottom + 6, box.left + width, box.bottom + 44};
    widgets.painter.paint(Rect{card, widgets.theme.illegal.pale, {span.colour}, 7});
    widgets.label(card.grown(-12), span);
  }
  if (!edit.entered || destination_.empty() || !workspace.results.figure_data) return;
  try {
    workspace.go_to(item_named(*workspace.results.figure_data, destination_));
    destination_.clear();
  } catch (const Error& error) {
    complaint_ = error.what();
  }
}

}  // namespace gridscope::ui
