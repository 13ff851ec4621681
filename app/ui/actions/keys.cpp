#include "app/ui/actions/keys.hpp"

#include <numbers>
#include <utility>

#include "app/figure/views.hpp"
#include "app/scene/edit/edits.hpp"
#include "app/ui/actions/presenting.hpp"
#include "app/ui/controls/view_controls.hpp"
#include "app/ui/panels/finding_card.hpp"
#include "app/ui/panels/guide_panel.hpp"
#include "app/ui/widgets/size_row.hpp"

namespace gridscope::ui {
namespace {

/// A row of the list. `act` gets the position of the chord that was pressed.
struct Binding {
  const char* keys;
  const char* meaning;
  std::vector<ImGuiKeyChord> chords;
  void (*act)(Workspace&, int);
  bool repeats = false;
};

constexpr ImGuiKeyChord shift(ImGuiKey key) { return ImGuiMod_Shift | int{key}; }
constexpr ImGuiKeyChord ctrl(ImGuiKey key) { return ImGuiMod_Ctrl | int{key}; }
/// Chords come in pairs: back, then forward.
constexpr int sign(int which) { return which % 2 == 0 ? -1 : 1; }

template <class Enum>
void cycle(Enum& value, std::size_t count) {
  value = static_cast<Enum>((static_cast<std::size_t>(value) + 1) % count);
}

template <Action What>
void ask(Workspace& workspace, int /*which*/) {
  workspace.action = What;
}

void step_size(Workspace& workspace, Shape& shape, Count limit, int which) {
  if (!workspace.slider_focused) shape.size.x = stepped(slider_stops(limit), shape.size.x, sign(which));
}

void step_selection(Workspace& workspace, int which) {
  const auto& figure_data = workspace.results.figure_data;
  if (!figure_data) return;
  const Count thread = subject_of(*figure_data, workspace.shown_view());
  const Count step = sign(which) * (which < 2 ? 1 : figure_data->launch().block_size());
  workspace.go_to({Item::Kind::thread, std::clamp<Count>(thread + step, 0, figure_data->launch().threads() - 1)});
}

void orbit(Workspace& workspace, int which) {
  constexpr double radians = 0.12;
  Orbit& view = workspace.view.orbit;
  if (which < 2) view.yaw = std::remainder(view.yaw + sign(which) * radians, 2 * std::numbers::pi);
  if (which >= 2) view.pitch = std::clamp(view.pitch + sign(which) * radians, -steepest_pitch, steepest_pitch);
}

void open_up(Workspace& workspace, int which) {
  double& amount = which == 0 ? workspace.view.orbit.pulled_apart : workspace.view.orbit.cut_away;
  amount = amount > 0.99 ? 0 : std::min(1.0, amount + 0.25);
}

void switch_rank(Workspace& workspace, int which) {
  constexpr std::array edits = {with_data_rank, with_block_rank, with_grid_rank};
  workspace.replace_scene(edits[which / axes](workspace.scene, which % axes + 1));
}

void go_to_first_wrong(Workspace& workspace, int /*which*/) {
  if (!workspace.results.figure_data) return;
  for (const Finding& finding : workspace.results.figure_data->report.findings) {
    if (finding.severity != Severity::note && (finding.thread || finding.element)) return reveal(workspace, finding);
  }
  workspace.notice = {"No thread goes wrong in this launch."};
}

void next_view(Workspace& workspace, int which) {
  const std::size_t next = static_cast<int>(workspace.view.kind) + view_names.size() + sign(which);
  switch_view(workspace, static_cast<ViewKind>(next % view_names.size()));
}

/// Closes the innermost thing that is open.
void back_out(Workspace& workspace, int /*which*/) {
  if (std::exchange(workspace.listing_keys, false) || std::exchange(workspace.browsing, false) ||
      std::exchange(workspace.exporting, false))
    return;
  if (ProgramControls& program = workspace.program; program.shown && !workspace.presenting) {
    program.to_stop = program.shown = program.running;
    return;
  }
  if (workspace.sweep) return end_sweep(workspace);
  workspace.to_stop = workspace.results.advance.has_value();
  if (workspace.to_stop) return;
  if (!std::exchange(workspace.presenting, false)) workspace.view.selected.reset();
}

const std::vector<Binding>& presenting_keys() {
  static const std::vector<Binding> bindings = {
      {"F5  P",
       "Present, in full screen",
       {ImGuiKey_F5, ImGuiKey_P, shift(ImGuiKey_F5)},
       [](Workspace& w, int) { w.presenting = !w.presenting; }},
      {"PgUp  PgDn  Space",
       "Step the lecture, the build-up or the view",
       {ImGuiKey_PageUp, ImGuiKey_PageDown, ImGuiKey_Backspace, ImGuiKey_Space},
       [](Workspace& w, int which) { step_presentation(w, sign(which)); }},
      {"O  Shift+O", "The next view, or the last", {shift(ImGuiKey_O), ImGuiKey_O}, next_view},
      {"H", "The lessons", {ImGuiKey_H}, [](Workspace& w, int) { w.browsing = !w.browsing; }},
      {",  .",
       "Step through a lesson's experiments",
       {ImGuiKey_Comma, ImGuiKey_Period},
       [](Workspace& w, int which) { step_experiment(w, sign(which)); }},
      {"-  +",
       "Smaller or larger type, presenting",
       {ImGuiKey_Minus, ImGuiKey_Equal, ImGuiKey_KeypadSubtract, ImGuiKey_KeypadAdd, shift(ImGuiKey_Minus),
        shift(ImGuiKey_Equal)},
       [](Workspace& w, int which) { w.type_steps = std::clamp(w.type_steps + sign(which), -4, 3); }},
      {"U",
       "Build the picture up from the data",
       {ImGuiKey_U},
       [](Workspace& w, int) {
         switch_view(w, ViewKind::mapping);
         w.view.stage = w.view.stage == Stage::arrows ? Stage::data : Stage::arrows;
       }},
      {"Q  Shift+Q",
       "Ask: how many? which element?",
       {ImGuiKey_Q, shift(ImGuiKey_Q)},
       [](Workspace& w, int which) {
         switch_view(w, ViewKind::mapping);
         w.view.question = w.view.question != Question::none ? Question::none : static_cast<Question>(which + 1);
       }},
      {"S  Shift+S",
       "Sweep n, or the block size",
       {ImGuiKey_S, shift(ImGuiKey_S)},
       [](Workspace& w, int which) { toggle_sweep(w, which == 0 ? &Scene::data : &Scene::block); }},
      {"V", "Pin this launch to compare, or unpin", {ImGuiKey_V}, [](Workspace& w, int) { toggle_pin(w); }},
      {"K", "Show the source, presenting", {ImGuiKey_K}, [](Workspace& w, int) { w.figure.source = !w.figure.source; }},
      {"T",
       "Light, dark or print theme",
       {ImGuiKey_T},
       [](Workspace& w, int) { cycle(w.figure.theme, theme_names.size()); }},
      {"E  Ctrl+E",
       "Compose a figure; save it",
       {ImGuiKey_E, ctrl(ImGuiKey_E)},
       [](Workspace& w, int which) {
         if (which == 0) w.exporting = !w.exporting;
         if (which == 1) w.action = Action::export_figure;
       }},
      {"C", "Copy the picture", {ImGuiKey_C}, ask<Action::copy_picture>},
      {"Shift+C", "Copy as command", {shift(ImGuiKey_C)}, ask<Action::copy_command>},
      {"N", "Write the scene's note", {ImGuiKey_N}, ask<Action::edit_note>},
      {"Ctrl+O", "Open a scene or a .cu file", {ctrl(ImGuiKey_O)}, ask<Action::open>},
      {"Ctrl+S",
       "Save; with Shift, under a new name",
       {ctrl(ImGuiKey_S), ctrl(ImGuiKey_S) | ImGuiMod_Shift},
       [](Workspace& w, int which) { w.action = which == 0 ? Action::save : Action::save_as; }},
      {"Ctrl+Z  Ctrl+Y",
       "Undo, redo",
       {ctrl(ImGuiKey_Z), ctrl(ImGuiKey_Y), ctrl(ImGuiKey_Z) | ImGuiMod_Shift},
       [](Workspace& w, int which) { w.action = which == 0 ? Action::undo : Action::redo; }},
  };
  return bindings;
}

const std::vector<Binding>& picture_keys() {
  static const std::vector<Binding> bindings = {
      {"←  →",
       "n by one; with Shift, to round values",
       {ImGuiKey_LeftArrow, ImGuiKey_RightArrow, shift(ImGuiKey_LeftArrow), shift(ImGuiKey_RightArrow)},
       [](Workspace& w, int which) { step_size(w, w.scene.data, data_slider_limit(1), which); },
       true},
      {"↓  ↑",
       "blockDim.x, the same way",
       {ImGuiKey_DownArrow, ImGuiKey_UpArrow, shift(ImGuiKey_DownArrow), shift(ImGuiKey_UpArrow)},
       [](Workspace& w, int which) { step_size(w, w.scene.block, max_block.x, which); },
       true},
      {"Tab", "Type in the next field", {}, nullptr},
      {"1-3  4-6  7-9",
       "Axes of the data, block, grid",
       {ImGuiKey_1, ImGuiKey_2, ImGuiKey_3, ImGuiKey_4, ImGuiKey_5, ImGuiKey_6, ImGuiKey_7, ImGuiKey_8, ImGuiKey_9},
       switch_rank},
      {"R",
       "The next way to round the grid",
       {ImGuiKey_R},
       [](Workspace& w, int) { w.scene.grid = next_rounding(w.scene); }},
      {"B",
       "Switch the boundary check",
       {ImGuiKey_B},
       [](Workspace& w, int) { w.scene.guarded = !w.scene.guarded || w.scene.guard.empty(); }},
      {"F", "Go to the first filtered thread", {ImGuiKey_F}, [](Workspace& w, int) { go_to_first_filtered(w); }},
      {"W", "Go to what first goes wrong", {ImGuiKey_W}, go_to_first_wrong},
      {"G", "Go to an index or a thread", {ImGuiKey_G}, [](Workspace& w, int) { w.to_focus_go_to = true; }},
      {"[  ]",
       "Next thread; with Shift, next block",
       {ImGuiKey_LeftBracket, ImGuiKey_RightBracket, shift(ImGuiKey_LeftBracket), shift(ImGuiKey_RightBracket)},
       step_selection,
       true},
      {"I  J",
       "By barrier, request or divergent warp",
       {ImGuiKey_I, ImGuiKey_J},
       [](Workspace& w, int which) { stride_view(w, sign(which)); },
       true},
      {"Y", "Play the steps, or pause", {ImGuiKey_Y}, [](Workspace& w, int) { toggle_play(w); }},
      {"X  Z",
       "Zoom out, or in on the selection",
       {ImGuiKey_X, ImGuiKey_Z},
       [](Workspace& w, int which) { w.to_zoom = sign(which); },
       true},
      {"Home  0", "Fit the whole launch", {ImGuiKey_Home, ImGuiKey_0}, [](Workspace& w, int) { w.to_fit = true; }},
      {"L",
       "Labels: index, threadIdx, blockIdx",
       {ImGuiKey_L},
       [](Workspace& w, int) { cycle(w.view.labels, label_names.size()); }},
      {"Shift+L",
       "On elements: index, value, thread",
       {shift(ImGuiKey_L)},
       [](Workspace& w, int) { cycle(w.view.element_labels, element_label_names.size()); }},
      {"M", "Show a 2D array's flat memory", {ImGuiKey_M}, [](Workspace& w, int) { w.view.flat = !w.view.flat; }},
      {"Ctrl+arrows",
       "Orbit the volume",
       {ctrl(ImGuiKey_LeftArrow), ctrl(ImGuiKey_RightArrow), ctrl(ImGuiKey_DownArrow), ctrl(ImGuiKey_UpArrow)},
       orbit,
       true},
      {"A  D", "Pull it apart; cut it away", {ImGuiKey_A, ImGuiKey_D}, open_up},
      {"?  F1", "This list", {ImGuiKey_F1}, [](Workspace& w, int) { w.listing_keys = !w.listing_keys; }},
      {"Esc", "Close, stop or deselect", {ImGuiKey_Escape}, back_out},
  };
  return bindings;
}

}  // namespace

void go_to_first_filtered(Workspace& workspace) {
  if (!workspace.results.figure_data) return;
  for (const ThreadTest test : {is_filtered, is_out_of_bounds, is_illegal}) {
    const Group group = workspace.results.figure_data->report.counts.threads(test);
    if (group.count > 0) return workspace.go_to({Item::Kind::thread, group.first});
  }
}

void handle_keys(Workspace& workspace) {
  const ImGuiIO& io = ImGui::GetIO();
  // By its character, as `?` is on different keys in different countries.
  if (!io.WantTextInput && io.InputQueueCharacters.contains('?')) {
    workspace.listing_keys = !workspace.listing_keys;
    return;
  }
  for (const auto* table : {&picture_keys(), &presenting_keys()}) {
    for (const Binding& binding : *table) {
      for (int which = 0; which < std::ssize(binding.chords); ++which) {
        const ImGuiKeyChord chord = binding.chords[which];
        const auto key = static_cast<ImGuiKey>(chord & ~ImGuiMod_Mask_);
        // A field has its own use for nearly every key.
        const bool is_history = (chord & ImGuiMod_Ctrl) != 0 && (key == ImGuiKey_Z || key == ImGuiKey_Y);
        const bool free = !io.WantTextInput || chord == ctrl(ImGuiKey_S) ||
                          (workspace.editing ? is_history : key == ImGuiKey_PageUp || key == ImGuiKey_PageDown);
        if (free && io.KeyMods == (chord & ImGuiMod_Mask_) && ImGui::IsKeyPressed(key, binding.repeats))
          binding.act(workspace, which);
      }
    }
  }
}

void show_keys(Widgets& widgets, const Box& box) {
  const Theme& theme = widgets.theme;
  const Box card = Box::around(box.centre(), std::min(box.width() - 24, 1060.0), std::min(box.height() - 24, 580.0));
  // A window of its own, to lie over the sidebar's.
  ImGui::SetNextWindowPos(widgets.painter.pixels(box.origin()));
  ImGui::SetNextWindowSize(widgets.painter.pixels(box.size()));
  ImGui::Begin("keys", nullptr,
               ImGuiWindowFlags_NoDecoration | ImGuiWindowFlags_NoBackground | ImGuiWindowFlags_NoInputs |
                   ImGuiWindowFlags_NoFocusOnAppearing);
  widgets.boxes["keys"] = card;
  widgets.painter.paint(Rect{card, theme.panel, {theme.muted}, 12});
  Box columns = card.grown(-20);
  const double width = columns.width() / 2;
  for (const auto* table : {&picture_keys(), &presenting_keys()}) {
    Box column = columns.cut_left(width);
    const double height = column.height() / real(std::ssize(*table));
    for (const Binding& binding : *table) {
      Box row = column.cut_top(height);
      widgets.label(row.cut_left(width * 0.34), {binding.keys, Font::mono_bold, theme.accent}, Align::right);
      row.left += 14;
      widgets.label(row, {binding.meaning, Font::sans, theme.ink}, Align::left, 15.5);
    }
  }
  ImGui::End();
}

}  // namespace gridscope::ui
