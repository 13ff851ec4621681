#include "app/ui/panels/messages.hpp"

#include "app/base/words.hpp"
#include "app/figure/parts/listing.hpp"

namespace gridscope::ui {
namespace {

/// Returns the start of the mended source, with its new lines marked.
Listing preview_listing(const SourceRemedy& remedy, double height) {
  constexpr double line_height = 22;
  Listing listing;
  const std::vector<std::string_view> lines = lines_of(remedy.source);
  const Count shown = std::min<Count>(std::ssize(lines), static_cast<Count>(height / line_height) - 2);
  for (Count i = 0; i < shown; ++i) listing.text.append(lines[i]).push_back('\n');
  if (shown < std::ssize(lines)) listing.text += "…";
  for (int line = 1; line <= std::ssize(remedy.definitions); ++line)
    listing.notes.emplace(line, LineNote{{"new"}, Tone::thread, true});
  return listing;
}

/// The button's text may be long, so it has a row of its own. Below the card is the source as it would be.
void remedy_card(const Context& context, const SourceRemedy& remedy, const Box& stage) {
  constexpr double sentence_text = 21;
  constexpr double button_height = 36;
  const auto& [widgets, workspace, input, send] = context;
  widgets.fill(stage, widgets.theme.paper);
  Box rest = inset(stage, card_margin, control_gap);
  Box inside = rest.grown(-card_margin);
  const auto write = [&](Pen& pen) { return pen.paragraph({widgets.bold(remedy.sentence)}, inside, sentence_text, 3); };
  const Box card = take_top(rest, widgets.measured(write) + section_gap + button_height + 2 * card_margin, section_gap);
  widgets.painter.paint(Rect{card, widgets.theme.paper, {widgets.theme.accent, thick_border}, card_radius});
  widgets.draw(write);
  inside.bottom = card.bottom - card_margin;
  const double width = std::min(widgets.button_width_for(remedy.title), inside.width());
  if (widgets.button("remedy", inside.cut_bottom(button_height).cut_left(width), remedy.title, Emphasis::primary))
    send(Action::apply_remedy);
  widgets.tooltip("The source compiles after this change. It changes the text in the editor, not your file.");
  widgets.heading(rest.cut_top(tall_control_height), "After the change");
  widgets.draw([&](Pen& pen) {
    pen.add(Clip{rest.grown(2)});
    draw_listing(pen, preview_listing(remedy, rest.height()), rest);
    pen.add(Clip{});
  });
}

}  // namespace

void problem_card(const Context& context, const Box& stage) {
  constexpr double card_height = 102;
  constexpr Point button_size{170, 36};
  constexpr double title_text = 23;
  constexpr double sentence_text = 16;
  const auto& [widgets, workspace, input, send] = context;
  const Theme& theme = widgets.theme;
  const std::optional<Problem> problem = workspace.problem();
  if (!problem) return;
  if (problem->remedy) return remedy_card(context, *problem->remedy, stage);
  // Someone who is typing knows that the line is unfinished, and the editor already shows the compiler's message.
  const bool is_typing = input.editor_has_keys && !problem->diagnostics.empty() && workspace.results.figure_data;
  widgets.fill(stage, theme.paper.faded(is_typing ? 0.4 : 0.7));
  if (is_typing) return;
  const Box card = inset(stage, card_margin, control_gap).cut_top(card_height);
  const Colour strong = problem->stopped ? theme.accent : theme.illegal.strong;
  widgets.painter.paint(
      Rect{card, problem->stopped ? theme.paper : theme.illegal.pale, {strong, thick_border}, card_radius});
  Box text = card.grown(1 - card_padding);
  const auto offer = [&](const char* id, const std::string& name) {
    const Box side = take_right(text, button_size.x, card_padding);
    return widgets.button(id, row_in(side, 0, button_size.y), name, Emphasis::primary);
  };
  if (problem->stopped && offer("again", "Run again")) send(Action::run_launch_again);
  if (problem->nearest && offer("nearest", "Use " + product_text(problem->nearest->size, problem->nearest->rank)))
    send(Action::use_nearest_launch);
  widgets.draw([&](Pen& pen) {
    text.top += pen.paragraph({{problem->title, Font::sans_bold, strong}}, text, title_text, 1) + tiny_gap;
    pen.paragraph({pen.shortened(widgets.plain(problem->sentence), tiny_text, text.width() * 1.9)}, text, sentence_text,
                  2);
  });
}

void notice_card(Widgets& widgets, const Notice& notice, const Box& stage) {
  constexpr int most_lines = 4;
  constexpr Point margins{40, 26};
  constexpr double padding = 11;
  if (notice.text.empty()) return;
  const Theme& theme = widgets.theme;
  const Spans words = {{notice.text, Font::sans, notice.failure ? theme.illegal.strong : theme.paper}};
  widgets.draw([&](Pen& pen) {
    Box room = inset(stage, margins.x, margins.y);
    const double width = std::min(pen.width(words, message_text) + 1, room.width());
    const Count lines = std::min<Count>(std::ssize(pen.wrapped(words, message_text, width)), most_lines);
    const double height = message_text * line_spacing * real(lines);
    const Box text = Box::around(room.cut_bottom(height).centre(), width, height);
    pen.add(Rect{text.grown(padding),
                 notice.failure ? theme.illegal.pale : theme.ink,
                 {notice.failure ? theme.illegal.strong : theme.ink},
                 control_radius + 1});
    pen.paragraph(words, text, message_text, most_lines);
  });
}

void prompt_card(const Context& context, const Box& stage) {
  constexpr double card_height = 130;
  constexpr double title_text = 17;
  constexpr double cancel_width = 80;
  const auto& [widgets, workspace, input, send] = context;
  if (!workspace.prompt) return;
  const Box card = inset(stage, 2 * card_margin, card_height).cut_top(card_height);
  if (!ImGui::IsPopupOpen("prompt")) ImGui::OpenPopup("prompt");
  widgets.place_next_window(card);
  if (!ImGui::BeginPopupModal("prompt", nullptr,
                              ImGuiWindowFlags_NoDecoration | ImGuiWindowFlags_NoMove | ImGuiWindowFlags_NoBackground))
    return;
  widgets.painter.paint(
      Rect{card.grown(-2), widgets.theme.paper, {widgets.theme.accent, thick_border}, control_radius});
  Box rest = card.grown(-sidebar_margin);
  widgets.label(rest.cut_top(2 * section_gap), widgets.bold(workspace.prompt->title), Align::left, title_text);
  Box row = rest.cut_bottom(control_height + tiny_gap);
  const bool cancelled = widgets.button("cancel", take_right(row, cancel_width, button_gap), "Cancel") ||
                         ImGui::IsKeyPressed(ImGuiKey_Escape);
  const bool confirmed =
      widgets.button("confirm", take_right(row, narrow_button_width, button_gap), "OK", Emphasis::primary);
  if (ImGui::IsWindowAppearing()) ImGui::SetKeyboardFocusHere();
  Prompt prompt = *workspace.prompt;
  const FieldInput edit = widgets.text_field("answer", row, prompt.text);
  if (edit.changed) send(Edit{[prompt](Workspace& next) { next.prompt = prompt; }});
  if (cancelled || confirmed || edit.entered) {
    send(cancelled ? Action::escape : Action::confirm_prompt);
    ImGui::CloseCurrentPopup();
  }
  ImGui::EndPopup();
}

}  // namespace gridscope::ui
