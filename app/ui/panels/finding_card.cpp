#include "app/ui/panels/finding_card.hpp"

#include "app/ui/panels/outcome_panel.hpp"

namespace gridscope::ui {

void finding_card(const Context& context, const Finding& finding, Box box) {
  constexpr double title_height = 18;
  constexpr double smallest_text = 10;
  const auto& [widgets, workspace, input, send] = context;
  const Theme& theme = widgets.theme;
  const Colour colour = finding.severity == Severity::error     ? theme.illegal.strong
                        : finding.severity == Severity::warning ? theme.filtered.strong
                                                                : theme.accent;
  const Box head = take_top(box, title_height, button_gap);
  Box buttons = box.cut_bottom(low_control_height);
  box.bottom -= tiny_gap;
  widgets.draw([&](Pen& pen) {
    const Spans title = {{capitalised(std::string(name_of(finding.severity))) + "  ", Font::sans_bold, colour},
                         {std::string(name_of(finding.kind)), Font::mono, theme.muted},
                         {finding.line > 0 ? fmt::format("  line {}", finding.line) : "", Font::sans, theme.muted}};
    pen.add(Text{
        title, {head.left, head.centre().y}, pen.size_to_fit(title, message_text, head.width() - outcome_tabs_width)});
    // Where there is a cause, it says more than the rest of a long message, and the example names the first thread.
    const bool is_brief =
        !finding.cause.empty() && finding.kind != FindingKind::race && finding.kind != FindingKind::barrier_divergence;
    // A question ends by naming a command-line option. In the window, the buttons take its place.
    const std::string for_window = finding.message.substr(
        0, finding.kind == FindingKind::assumed_size ? finding.message.find(" --") : std::string::npos);
    const std::string message = is_brief ? finding.first_sentence() + ". " + finding.example : for_window;
    // The cause of a failure at another size would read as if it were about this launch.
    const Spans words = finding.kind == FindingKind::other_sizes
                            ? Spans{widgets.plain(finding.message)}
                            : Spans{{finding.cause.empty() ? "" : finding.cause + " ", Font::sans_bold, theme.ink},
                                    widgets.plain(message)};
    double size = message_text;
    while (size > smallest_text &&
           real(std::ssize(pen.wrapped(words, size, box.width()))) * size * line_spacing > box.height())
      size -= 0.5;
    pen.paragraph(words, box, size, 8);
  });

  const auto button = [&](const std::string& id, const std::string& text, Emphasis emphasis) {
    const double width = std::min(widgets.button_width_for(text), buttons.width());
    return widgets.button(id, take_left(buttons, width, button_gap), text, emphasis);
  };
  if ((finding.thread || finding.element) && button("finding.show", "Show", Emphasis::plain))
    send(ShowFinding{finding});
  if (finding.fix) {
    if (button("finding.fix", finding.fix->title, Emphasis::primary)) send(ApplyChange{*finding.fix});
    widgets.tooltip("gridscope has tested this change. It removes the finding and adds no new one.");
  }
  for (std::size_t i = 0; i < finding.answers.size(); ++i) {
    if (button(fmt::format("finding.answer.{}", i), finding.answers[i].title, Emphasis::plain))
      send(ApplyChange{finding.answers[i]});
  }
}

}  // namespace gridscope::ui
