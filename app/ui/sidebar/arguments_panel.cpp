#include "app/ui/sidebar/arguments_panel.hpp"

#include <fmt/ranges.h>
#include <imgui.h>

#include <algorithm>
#include <cmath>

#include "app/scene/edit/edits.hpp"
#include "app/scene/edit/fills.hpp"
#include "app/scene/sizes.hpp"
#include "app/ui/controls/size_row.hpp"

namespace gridscope::ui {
namespace {

using Kind = Assumption::Kind;

constexpr double name_width = 90;

std::string id_of(const Assumption& assumption) {
  constexpr std::array kinds = {"set", "array", "fill", "shared", "index"};
  return fmt::format("{}.{}", kinds[static_cast<std::size_t>(assumption.kind)], assumption.name);
}

/// Returns the values that a scalar's slider snaps to.
std::vector<double> stops_for(NumberType type) {
  if (type.is_floating())
    return {-10, -5, -2, -1, -0.5, -0.1, 0, 0.1, 0.25, 0.5, 0.75, 1, 1.5, 2, 2.5, 3, 4, 5, 10, 100};
  std::vector<double> stops = {0};
  for (const Count stop : slider_stops(type.bits == 8 ? 127 : 20'000)) stops.push_back(real(stop));
  return stops;
}

bool can_choose(Scene scene, const Assumption& assumption, std::string_view text) {
  try {
    choose(scene, assumption, text);
    return true;
  } catch (const Error&) {
    return false;
  }
}

Edit choosing(const Assumption& assumption, std::string text) {
  return {[assumption, text = std::move(text)](Document& document) { choose(document.scene, assumption, text); }};
}

Edit asking_for_values(const std::string& array, std::string_view fill, const std::string& before) {
  const auto accept = [=](Work& work, const std::string& text) {
    Scene scene = work.scene;
    set_fill(scene, array, std::string(fill) + text);
    dataset_for(scene, array);
    size_by_fill(scene, array);
    work.scene = std::move(scene);
    work.view.element_labels = ElementLabels::value;
  };
  const Prompt prompt{
      fill == list_fill ? fmt::format("The values of {}, such as 3, 1, 4", array) : "The text in " + array, before,
      accept};
  return {[prompt](Workspace& workspace) { workspace.prompt = prompt; }};
}

}  // namespace

void ArgumentsPanel::show(const Context& context, Box& box) {
  const auto& [widgets, workspace, input, send] = context;
  const std::optional<Plan>& plan = workspace.results.plan;
  if (plan && !plan->refusal) assumptions_ = assumptions_of(*plan);
  // A lesson that is being edited keeps its place, so that the editor does not jump at the first keystroke.
  const bool is_own = workspace.scene.lesson.empty() && !workspace.has_guard() && workspace.guide.experiments.empty();
  if (!open && is_own && !(plan && plan->is_captured()) && workspace.mode != Mode::timeline)
    return summary(widgets, box);
  if (!open) return;
  Box row;
  for (std::size_t i = 0; i < assumptions_.size(); ++i) {
    const Assumption& assumption = assumptions_[i];
    const bool goes_on = i > 0 && assumptions_[i - 1].kind == Kind::size;
    if (!goes_on) {
      row = take_top(box, low_control_height, row_gap);
      const std::string name = assumption.kind == Kind::index          ? "Index"
                               : assumption.kind == Kind::shared_bytes ? "Shared bytes"
                                                                       : assumption.name;
      widgets.label(take_left(row, name_width, small_gap),
                    {name, assumption.name.empty() ? Font::sans : Font::mono, widgets.theme.ink});
    }
    if (assumption.kind == Kind::scalar) {
      scalar(context, assumption, row);
    } else if (assumption.kind == Kind::contents) {
      contents(context, assumption, row);
    } else {
      field(context, assumption, assumption.kind == Kind::size ? row.cut_left(row.width() * 0.5) : row);
      widgets.tooltip(assumption.kind == Kind::size
                          ? "Type the number of elements (1000 or 3*n), or a shape (width,height)."
                      : assumption.kind == Kind::index
                          ? "Name the variables that hold a thread's place in the data. Put x first."
                          : "This is the third number in <<< >>>. The guess is one element for each thread.");
      row.left += small_gap;
    }
  }
  box.top += tiny_gap;
}

void ArgumentsPanel::summary(Widgets& widgets, Box& box) {
  std::vector<std::string> guesses;
  for (const Assumption& assumption : assumptions_) {
    if (!assumption.chosen && assumption.kind != Kind::contents) guesses.push_back(assumption.phrase());
  }
  if (guesses.empty()) return;
  const Box line = take_top(box, list_row_height, chip_gap);
  open = widgets.area("assumed", line);
  const std::string text = fmt::format("gridscope assumes: {}", fmt::join(guesses, "; "));
  widgets.tooltip("Without the host code, " + text + ". Click to change this.");
  const Span span{text, Font::sans, ImGui::IsItemHovered() ? widgets.theme.accent : widgets.theme.muted};
  widgets.draw([&](Pen& pen) {
    pen.text(pen.shortened(span, small_text, line.width()), {line.left, line.centre().y}, small_text);
  });
}

void ArgumentsPanel::field(const Context& context, const Assumption& assumption, const Box& box) {
  const Scene& scene = context.workspace.scene;
  const std::string id = id_of(assumption);
  std::string text = typing_in_ == id ? typed_ : choice_of(scene, assumption);
  const FieldInput edit = context.widgets.text_field(
      id, box, text,
      {.wrong = !can_choose(scene, assumption, text), .hint = assumption.chosen ? "" : assumption.value.c_str()});
  if (edit.changed && can_choose(scene, assumption, text)) context.send(choosing(assumption, text));
  if (edit.active || edit.changed) {
    typing_in_ = id;
    typed_ = text;
  } else if (typing_in_ == id) {
    typing_in_.clear();
  }
}

void ArgumentsPanel::scalar(const Context& context, const Assumption& assumption, Box row) {
  const auto& [widgets, workspace, input, send] = context;
  const Box number = take_right(row, number_field_width, control_gap);
  const std::vector<double> stops = stops_for(assumption.type);
  const std::string chosen = choice_of(workspace.scene, assumption);
  const double value = as_real(chosen.empty() ? assumption.value : chosen).value_or(0);
  const double last = real(std::ssize(stops) - 1);
  const double position = real(std::ranges::lower_bound(stops, value) - stops.begin()) / last;
  if (const std::optional<double> moved = widgets.slider(id_of(assumption) + ".slider", row, position))
    send(choosing(assumption, fmt::to_string(stops[std::lround(*moved * last)])));
  input.dragging_slider = input.dragging_slider || ImGui::IsItemActive();
  field(context, assumption, number);
}

void ArgumentsPanel::contents(const Context& context, const Assumption& assumption, Box box) {
  const auto& [widgets, workspace, input, send] = context;
  constexpr auto fills =
      std::to_array<std::pair<std::string_view, std::string_view>>({{"", "as guessed"},
                                                                    {"zero", "zeros"},
                                                                    {"iota", "0, 1, 2, …"},
                                                                    {"random:0:9", "random, in a range"},
                                                                    {host_memory, "host memory"},
                                                                    {list_fill, "type values…"},
                                                                    {text_fill, "type text…"},
                                                                    {file_fill, "an image or a table…"}});
  const std::string chosen = choice_of(workspace.scene, assumption);
  const auto* found = std::ranges::find_if(fills, [&](const auto& fill) {
    return is_own_data(fill.first) ? chosen.starts_with(fill.first) : chosen == fill.first;
  });
  if (found == fills.end() || chosen.starts_with("random") || typing_in_ == id_of(assumption)) {
    field(context, assumption, box);
    return widgets.tooltip("Type random:LOWEST:HIGHEST. Empty the field to see the other choices.");
  }
  std::vector<MenuItem> items;
  items.reserve(fills.size());
  for (const auto& [text, name] : fills) items.push_back({widgets.plain(std::string(name))});
  const auto current = static_cast<int>(found - fills.begin());
  const std::string own = is_own_data(chosen) ? chosen.substr(found->first.size()) : "";
  const Span shown = current == 0  ? widgets.muted(assumption.value)
                     : own.empty() ? items[current].label
                                   : widgets.plain(own.substr(0, 80));
  const std::optional<int> picked = widgets.menu(id_of(assumption), box, shown, items, current);
  if (!picked) return;
  const std::string_view fill = fills[*picked].first;
  if (!is_own_data(fill)) return send(choosing(assumption, std::string(fill)));
  fill == file_fill ? send(ChooseDataFile{assumption.name})
                    : send(asking_for_values(assumption.name, fill, *picked == current ? own : ""));
}

}  // namespace gridscope::ui
