#include "app/ui/controls/keys.hpp"

#include <numbers>

#include "app/scene/edit/edits.hpp"
#include "app/ui/controls/size_row.hpp"

namespace gridscope::ui {
namespace {

using Through = Move::Through;

struct Chord {
  ImGuiKeyChord keys;
  Command command;
};

enum class WhenHeld : std::uint8_t { acts_once, repeats };

/// A binding is one row of the list of keys.
struct Binding {
  const char* keys;
  const char* meaning;
  std::vector<Chord> chords;
  WhenHeld when_held = WhenHeld::acts_once;
};

constexpr ImGuiKeyChord shift(ImGuiKey key) { return ImGuiMod_Shift | int{key}; }
constexpr ImGuiKeyChord ctrl(ImGuiKey key) { return ImGuiMod_Ctrl | int{key}; }

template <class Enum>
void cycle(Enum& value, std::size_t count) {
  value = static_cast<Enum>((static_cast<std::size_t>(value) + 1) % count);
}

/// The keys come in pairs. The first of each pair moves back, and the second moves forward.
std::vector<Chord> moves(Through through, std::initializer_list<ImGuiKeyChord> keys) {
  std::vector<Chord> chords;
  for (const ImGuiKeyChord each : keys) chords.push_back({each, Move{through, chords.size() % 2 == 0 ? -1 : 1}});
  return chords;
}

std::vector<Chord> size_steps(ImGuiKey smaller, ImGuiKey larger, Shape Scene::* part, Count limit) {
  const auto step = [=](int direction) {
    return Edit{[=](Document& document) {
      Count& size = (document.scene.*part).size.x;
      size = stepped(slider_stops(limit), size, direction);
    }};
  };
  return {{smaller, step(-1)}, {larger, step(1)}, {shift(smaller), step(-1)}, {shift(larger), step(1)}};
}

std::vector<Chord> rank_switches() {
  std::vector<Chord> chords;
  for (const auto with_rank : {with_data_rank, with_block_rank, with_grid_rank}) {
    for (int rank = 1; rank <= axes; ++rank)
      chords.push_back({ImGuiKey_1 + static_cast<int>(chords.size()), SetRank{with_rank, rank}});
  }
  return chords;
}

Edit turn(double yaw_steps, double pitch_steps) {
  return {[=](Document& document) {
    constexpr double radians = 0.12;
    Orbit& orbit = document.view.orbit;
    orbit.yaw = std::remainder(orbit.yaw + yaw_steps * radians, 2 * std::numbers::pi);
    orbit.pitch = std::clamp(orbit.pitch + pitch_steps * radians, -steepest_pitch, steepest_pitch);
  }};
}

Edit open_up(double Orbit::* part) {
  return {[=](Document& document) {
    double& amount = document.view.orbit.*part;
    amount = amount > 0.99 ? 0 : std::min(1.0, amount + 0.25);
  }};
}

const std::vector<Binding>& presenting_keys() {
  static const std::vector<Binding> bindings = {
      {"F5  P",
       "Present in full screen",
       {{ImGuiKey_F5, ToggleMode{Mode::presenting}},
        {ImGuiKey_P, ToggleMode{Mode::presenting}},
        {shift(ImGuiKey_F5), ToggleMode{Mode::presenting}}}},
      {"PgUp  PgDn  Space", "Go one step back or forward",
       moves(Through::presentation, {ImGuiKey_PageUp, ImGuiKey_PageDown, ImGuiKey_Backspace, ImGuiKey_Space})},
      {"O  Shift+O", "Show the next or the previous view", moves(Through::views, {shift(ImGuiKey_O), ImGuiKey_O})},
      {"H", "Show all lessons", {{ImGuiKey_H, ToggleMode{Mode::gallery}}}},
      {",  .", "Try the previous or next experiment", moves(Through::experiments, {ImGuiKey_Comma, ImGuiKey_Period})},
      {"-  +", "Change the text size while presenting",
       moves(Through::text_sizes, {ImGuiKey_Minus, ImGuiKey_Equal, ImGuiKey_KeypadSubtract, ImGuiKey_KeypadAdd,
                                   shift(ImGuiKey_Minus), shift(ImGuiKey_Equal)})},
      {"U", "Build the picture step by step", {{ImGuiKey_U, Action::toggle_build_up}}},
      {"Q  Shift+Q",
       "Ask “how many?” or “which element?”",
       {{ImGuiKey_Q, ToggleQuestion{Question::filtered}}, {shift(ImGuiKey_Q), ToggleQuestion{Question::element}}}},
      {"S  Shift+S",
       "Run many values of n, or of blockDim.x",
       {{ImGuiKey_S, ToggleSweep{&Scene::data}}, {shift(ImGuiKey_S), ToggleSweep{&Scene::block}}}},
      {"V", "Pin this launch to compare it, or unpin it", {{ImGuiKey_V, Action::toggle_pin}}},
      {"K", "Show the source while presenting", {{ImGuiKey_K, Action::toggle_source}}},
      {"T",
       "Use the light, dark or print theme",
       {{ImGuiKey_T, Edit{[](Document& d) { cycle(d.figure.theme, theme_names.size()); }}}}},
      {"E  Ctrl+E",
       "Set up a figure; save the figure",
       {{ImGuiKey_E, ToggleMode{Mode::export_panel}}, {ctrl(ImGuiKey_E), FileAction::export_figure}}},
      {"C", "Copy the picture", {{ImGuiKey_C, FileAction::copy_picture}}},
      {"Shift+C", "Copy the command that makes the picture", {{shift(ImGuiKey_C), FileAction::copy_command}}},
      {"N", "Write the scene's note", {{ImGuiKey_N, EditWords{EditWords::Part::note}}}},
      {"Ctrl+O", "Open a scene or a .cu file", {{ctrl(ImGuiKey_O), FileAction::open}}},
      {"Ctrl+S",
       "Save (with Shift: under a new name)",
       {{ctrl(ImGuiKey_S), FileAction::save}, {ctrl(ImGuiKey_S) | ImGuiMod_Shift, FileAction::save_as}}},
      {"Ctrl+Z  Ctrl+Y",
       "Undo; redo",
       {{ctrl(ImGuiKey_Z), FileAction::undo},
        {ctrl(ImGuiKey_Y), FileAction::redo},
        {ctrl(ImGuiKey_Z) | ImGuiMod_Shift, FileAction::redo}}},
  };
  return bindings;
}

const std::vector<Binding>& picture_keys() {
  using enum WhenHeld;
  static const std::vector<Binding> bindings = {
      {"←  →", "Change n by 1 (Shift: to a round value)",
       size_steps(ImGuiKey_LeftArrow, ImGuiKey_RightArrow, &Scene::data, data_slider_limit(1)), repeats},
      {"↓  ↑", "Change blockDim.x in the same way",
       size_steps(ImGuiKey_DownArrow, ImGuiKey_UpArrow, &Scene::block, max_block.x), repeats},
      {"Tab", "Type in the next field", {}},
      {"1-3  4-6  7-9", "Make the data, block or grid 1D, 2D or 3D", rank_switches()},
      {"R",
       "Try the next formula for the grid",
       {{ImGuiKey_R, Edit{[](Document& d) { d.scene.grid = next_rounding(d.scene); }}}}},
      {"B", "Turn the boundary check on or off", {{ImGuiKey_B, Action::toggle_guard}}},
      {"F", "Go to the first filtered thread", {{ImGuiKey_F, Action::go_to_first_filtered}}},
      {"W", "Go to the first error or warning", {{ImGuiKey_W, Action::go_to_first_finding}}},
      {"G", "Go to an index or a thread", {{ImGuiKey_G, Action::start_go_to}}},
      {"[  ]",
       "Move by one thread (Shift: by one block)",
       {{ImGuiKey_LeftBracket, Move{Through::threads, -1}},
        {ImGuiKey_RightBracket, Move{Through::threads, 1}},
        {shift(ImGuiKey_LeftBracket), Move{Through::blocks, -1}},
        {shift(ImGuiKey_RightBracket), Move{Through::blocks, 1}}},
       repeats},
      {"I  J", "Move by barrier, request or divergent warp", moves(Through::view_strides, {ImGuiKey_I, ImGuiKey_J}),
       repeats},
      {"Y", "Play or pause the stages, lines or phases", {{ImGuiKey_Y, Action::toggle_play}}},
      {"X  Z", "Zoom out, or in on the selected thread", moves(Through::zoom_levels, {ImGuiKey_X, ImGuiKey_Z}),
       repeats},
      {"Home  0", "Show the whole launch", {{ImGuiKey_Home, Action::fit}, {ImGuiKey_0, Action::fit}}},
      {"L",
       "Label threads: index, threadIdx, blockIdx",
       {{ImGuiKey_L, Edit{[](Document& d) { cycle(d.view.labels, label_names.size()); }}}}},
      {"Shift+L",
       "Label elements: index, value, thread",
       {{shift(ImGuiKey_L), Edit{[](Document& d) { cycle(d.view.element_labels, element_label_names.size()); }}}}},
      {"M",
       "Show how a 2D array lies in memory",
       {{ImGuiKey_M, Edit{[](Document& d) { d.view.flat = !d.view.flat; }}}}},
      {"Ctrl+arrows",
       "Turn the 3D volume",
       {{ctrl(ImGuiKey_LeftArrow), turn(-1, 0)},
        {ctrl(ImGuiKey_RightArrow), turn(1, 0)},
        {ctrl(ImGuiKey_DownArrow), turn(0, -1)},
        {ctrl(ImGuiKey_UpArrow), turn(0, 1)}},
       repeats},
      {"A  D",
       "Pull the volume apart; cut a corner away",
       {{ImGuiKey_A, open_up(&Orbit::pulled_apart)}, {ImGuiKey_D, open_up(&Orbit::cut_away)}}},
      {"?  F1", "Show this list", {{ImGuiKey_F1, Action::toggle_keys}}},
      {"Esc", "Close, stop or deselect one thing", {{ImGuiKey_Escape, Action::escape}}},
  };
  return bindings;
}

/// A field, a slider or a menu has its own use for some keys, and then no command is sent for them.
bool is_taken(ImGuiKeyChord chord, const InputState& input) {
  const auto key = static_cast<ImGuiKey>(chord & ~ImGuiMod_Mask_);
  const bool with_ctrl = (chord & ImGuiMod_Ctrl) != 0;
  if (chord == ctrl(ImGuiKey_S)) return false;
  if (ImGui::GetIO().WantTextInput) {
    return input.editor_has_keys ? !with_ctrl || (key != ImGuiKey_Z && key != ImGuiKey_Y)
                                 : key != ImGuiKey_PageUp && key != ImGuiKey_PageDown;
  }
  if (key == ImGuiKey_Escape) return ImGui::IsPopupOpen("", ImGuiPopupFlags_AnyPopup);
  return input.slider_has_keys && !with_ctrl && key >= ImGuiKey_LeftArrow && key <= ImGuiKey_DownArrow;
}

}  // namespace

void handle_keys(const Context& context) {
  const ImGuiIO& io = ImGui::GetIO();
  if (!io.InputQueueCharacters.empty() || ImGui::IsKeyPressed(ImGuiKey_PageDown) ||
      ImGui::IsMouseClicked(ImGuiMouseButton_Left))
    context.send(Action::dismiss_messages);
  if (context.workspace.prompt) return;
  // `?` is found by its character, because it is on different keys in different countries.
  if (!io.WantTextInput && io.InputQueueCharacters.contains('?')) return context.send(Action::toggle_keys);
  for (const auto* table : {&picture_keys(), &presenting_keys()}) {
    for (const Binding& binding : *table) {
      for (const auto& [keys, command] : binding.chords) {
        const auto key = static_cast<ImGuiKey>(keys & ~ImGuiMod_Mask_);
        if (io.KeyMods == (keys & ImGuiMod_Mask_) && ImGui::IsKeyPressed(key, binding.when_held == WhenHeld::repeats) &&
            !is_taken(keys, context.input))
          context.send(command);
      }
    }
  }
}

void show_keys(Widgets& widgets, const Box& box) {
  constexpr Point largest_card{1060, 580};
  constexpr double share_for_keys = 0.34;
  const Theme& theme = widgets.theme;
  const Box card = Box::around(box.centre(), largest_card.x, largest_card.y).within(box.grown(-section_gap));
  // The list needs an ImGui window of its own, or the sidebar's window would cover it.
  widgets.place_next_window(box);
  ImGui::Begin("keys", nullptr,
               ImGuiWindowFlags_NoDecoration | ImGuiWindowFlags_NoBackground | ImGuiWindowFlags_NoInputs |
                   ImGuiWindowFlags_NoFocusOnAppearing);
  widgets.boxes["keys"] = card;
  widgets.painter.paint(Rect{card, theme.panel, {theme.muted}, card_radius + 2});
  Box columns = card.grown(-card_margin);
  const double width = columns.width() / 2;
  for (const auto* table : {&picture_keys(), &presenting_keys()}) {
    Box column = columns.cut_left(width);
    const double height = column.height() / real(std::ssize(*table));
    for (const Binding& binding : *table) {
      Box row = column.cut_top(height);
      widgets.label(take_left(row, width * share_for_keys, card_padding), {binding.keys, Font::mono_bold, theme.accent},
                    Align::right);
      widgets.label(row, {binding.meaning, Font::sans, theme.ink}, Align::left, heading_text);
    }
  }
  ImGui::End();
}

}  // namespace gridscope::ui
