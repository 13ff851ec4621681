#include "app/ui/panels/arguments_panel.hpp"

#include <fmt/ranges.h>
#include <imgui.h>

#include <algorithm>
#include <cmath>

#include "app/scene/edit/edits.hpp"
#include "app/scene/sizes.hpp"
#include "app/ui/widgets/size_row.hpp"

namespace gridscope::ui {
namespace {

using Kind = Assumption::Kind;

constexpr double name_width = 96;

std::string id_of(const Assumption& assumption) {
  constexpr std::array kinds = {"set", "array", "fill", "shared", "index"};
  return fmt::format("{}.{}", kinds[static_cast<std::size_t>(assumption.kind)], assumption.name);
}

/// What a scalar's slider snaps to.
std::vector<double> stops_for(NumberType type) {
  if (type.is_floating())
    return {-10, -5, -2, -1, -0.5, -0.1, 0, 0.1, 0.25, 0.5, 0.75, 1, 1.5, 2, 2.5, 3, 4, 5, 10, 100};
  std::vector<double> stops = {0};
  for (const Count stop : slider_stops(type.bits == 8 ? 127 : 20'000)) stops.push_back(real(stop));
  return stops;
}

}  // namespace

void ArgumentsPanel::show(Widgets& widgets, Workspace& workspace, Box& box) {
  const std::optional<Plan>& plan = workspace.results.plan;
  if (plan && !plan->refusal) assumptions_ = assumptions_of(*plan);
  // A lesson that is being edited keeps its place, so that the editor does not jump at the first keystroke.
  const bool is_own =
      workspace.scene.lesson.empty() && workspace.scene.guard.empty() && workspace.guide.experiments.empty();
  if (!open)
    return is_own && !(plan && plan->is_captured()) && !workspace.program.shown ? summary(widgets, box) : void();
  Box row;
  for (std::size_t i = 0; i < assumptions_.size(); ++i) {
    const Assumption& assumption = assumptions_[i];
    const bool goes_on = i > 0 && assumptions_[i - 1].kind == Kind::size;
    if (!goes_on) {
      row = box.cut_top(control_height - 2);
      box.top += 3;
      const std::string name = assumption.kind == Kind::index          ? "Index"
                               : assumption.kind == Kind::shared_bytes ? "Shared bytes"
                                                                       : assumption.name;
      widgets.label(row.cut_left(name_width - 6),
                    {name, assumption.name.empty() ? Font::sans : Font::mono, widgets.theme.ink});
      row.left += 6;
    }
    if (assumption.kind == Kind::scalar) {
      scalar(widgets, workspace, assumption, row);
    } else if (assumption.kind == Kind::contents) {
      contents(widgets, workspace.scene, assumption, row);
    } else {
      field(widgets, workspace.scene, assumption,
            assumption.kind == Kind::size ? row.cut_left(row.width() * 0.5) : row);
      widgets.tooltip(assumption.kind == Kind::size ? "Its elements: 1000, 3*n, or a shape such as width,height"
                      : assumption.kind == Kind::index
                          ? "The variables that are a thread's place in the data, x first"
                          : "The launch's third argument. The guess is one element a thread");
      row.left += 6;
    }
  }
  box.top += 4;
}

void ArgumentsPanel::summary(Widgets& widgets, Box& box) {
  std::vector<std::string> guesses;
  for (const Assumption& assumption : assumptions_) {
    if (!assumption.chosen && assumption.kind != Kind::contents) guesses.push_back(assumption.phrase());
  }
  if (guesses.empty()) return;
  const Box line = box.cut_top(19);
  box.top += 5;
  open = widgets.area("assumed", line);
  const std::string text = fmt::format("Without the host code, assumed: {}", fmt::join(guesses, "; "));
  widgets.tooltip(text + ". Click to change");
  const Span span{text, Font::sans, ImGui::IsItemHovered() ? widgets.theme.accent : widgets.theme.muted};
  widgets.draw(
      [&](Pen& pen) { pen.text(pen.shortened(span, 13.5, line.width()), {line.left, line.centre().y}, 13.5); });
}

void ArgumentsPanel::field(Widgets& widgets, Scene& scene, const Assumption& assumption, const Box& box) {
  const std::string id = id_of(assumption);
  std::string text = typing_in_ == id ? typed_ : choice_of(scene, assumption);
  bool wrong = false;
  Scene changed = scene;
  try {
    choose(changed, assumption, text);
  } catch (const Error&) {
    wrong = true;
  }
  const TextEdit edit = widgets.text_field(id, box, text, wrong, assumption.chosen ? "" : assumption.value.c_str());
  if (!wrong && typing_in_ == id) scene = std::move(changed);
  if (edit.active || edit.changed) {
    typing_in_ = id;
    typed_ = text;
  } else if (typing_in_ == id) {
    typing_in_.clear();
  }
}

void ArgumentsPanel::scalar(Widgets& widgets, Workspace& workspace, const Assumption& assumption, Box row) {
  const Box number = row.cut_right(number_field_width);
  row.right -= 10;
  const std::vector<double> stops = stops_for(assumption.type);
  const std::string chosen = choice_of(workspace.scene, assumption);
  const double value = as_real(chosen.empty() ? assumption.value : chosen).value_or(0);
  const double last = real(std::ssize(stops) - 1);
  const double position = real(std::ranges::lower_bound(stops, value) - stops.begin()) / last;
  if (const std::optional<double> moved = widgets.slider(id_of(assumption) + ".slider", row, position))
    choose(workspace.scene, assumption, fmt::to_string(stops[std::lround(*moved * last)]));
  workspace.dragging = workspace.dragging || ImGui::IsItemActive();
  field(widgets, workspace.scene, assumption, number);
}

void ArgumentsPanel::contents(Widgets& widgets, Scene& scene, const Assumption& assumption, Box box) {
  constexpr auto fills =
      std::to_array<std::pair<std::string_view, std::string_view>>({{"", "as guessed"},
                                                                    {"zero", "zeros"},
                                                                    {"iota", "0, 1, 2, …"},
                                                                    {"random:0:9", "random, in a range"},
                                                                    {host_memory, "host memory"}});
  const std::string chosen = choice_of(scene, assumption);
  const auto* found = std::ranges::find(fills, chosen, [](const auto& fill) { return fill.first; });
  if (found == fills.end() || chosen.starts_with("random") || typing_in_ == id_of(assumption)) {
    field(widgets, scene, assumption, box);
    return widgets.tooltip("random:LO:HI. Empty it for the other choices");
  }
  std::vector<MenuItem> items;
  items.reserve(fills.size());
  for (const auto& [text, name] : fills) items.push_back({{std::string(name), Font::sans, widgets.theme.ink}});
  const auto current = static_cast<int>(found - fills.begin());
  const Span shown = current == 0 ? Span{assumption.value, Font::sans, widgets.theme.muted} : items[current].label;
  if (const std::optional<int> picked = widgets.menu(id_of(assumption), box, shown, items, current))
    choose(scene, assumption, fills[*picked].first);
}

}  // namespace gridscope::ui
