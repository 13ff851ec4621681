#include "app/ui/panels/finding_card.hpp"

#include "app/analysis/text/names.hpp"

namespace gridscope::ui {
namespace {

void apply(Workspace& workspace, const Change& change) {
  const PipelineState& results = workspace.results;
  // A change is made for one scene, and may not suit the next.
  if (results.scene != workspace.scene || !results.plan || results.problem) return;
  workspace.scene = results.plan->scene;
  change.apply(workspace.scene);
  workspace.drafts.clear();
  workspace.typing_grid = false;
  workspace.notice = {"Done. Ctrl+Z takes it back."};
}

}  // namespace

void reveal(Workspace& workspace, const Finding& finding) {
  const FigureData& figure_data = *workspace.results.figure_data;
  workspace.line_to_reveal = finding.line;
  const std::optional<std::size_t> array = figure_data.launch().array_named(finding.array);
  // A race is best seen from its element, which lights up every thread in it.
  if (array && finding.element && (!finding.thread || finding.kind == "race"))
    return workspace.go_to(figure_data.item_of(finding.thread.value_or(0), {*array, *finding.element}));
  if (finding.thread) workspace.go_to({Item::Kind::thread, *finding.thread});
}

void finding_card(Widgets& widgets, Workspace& workspace, const Finding& finding, Box box) {
  const Theme& theme = widgets.theme;
  const Colour colour = finding.severity == Severity::error     ? theme.illegal.strong
                        : finding.severity == Severity::warning ? theme.filtered.strong
                                                                : theme.accent;
  const Box head = box.cut_top(18);
  Box buttons = box.cut_bottom(control_height - 2);
  box.top += 8;
  box.bottom -= 4;
  widgets.draw([&](Pen& pen) {
    const Spans title = {{capitalised(std::string(name_of(finding.severity))) + "  ", Font::sans_bold, colour},
                         {std::string(finding.kind), Font::mono, theme.muted},
                         {finding.line > 0 ? fmt::format("  line {}", finding.line) : "", Font::sans, theme.muted}};
    pen.add(Text{title, {head.left, head.centre().y}, pen.size_to_fit(title, 15, head.width() - 170)});
    // The first thread is in the example, and the cause says more than the rest of a long message.
    const bool is_brief = !finding.cause.empty() && finding.kind != "race" && finding.kind != "barrier-divergence";
    // The buttons stand for the option that a question ends on.
    const std::string for_window =
        finding.message.substr(0, finding.kind == "assumed-size" ? finding.message.find(" --") : std::string::npos);
    const std::string message = is_brief ? finding.first_sentence() + ". " + finding.example : for_window;
    const Spans words = {{finding.cause.empty() ? "" : finding.cause + " ", Font::sans_bold, theme.ink},
                         {message, Font::sans, theme.ink}};
    double size = 15;
    while (size > 10 && real(std::ssize(pen.wrapped(words, size, box.width()))) * size * 1.3 > box.height())
      size -= 0.5;
    pen.paragraph(words, box, size, 8);
  });

  const auto button = [&](const std::string& id, const std::string& text, bool primary) {
    const double width = std::min(widgets.fonts.width(text, Font::sans_bold, 14) + 26, buttons.width());
    const bool clicked = widgets.button(id, buttons.cut_left(width), text, primary);
    buttons.left += 8;
    return clicked;
  };
  if ((finding.thread || finding.element) && button("finding.show", "Show", false)) reveal(workspace, finding);
  if (finding.fix) {
    if (button("finding.fix", finding.fix->title, true)) apply(workspace, *finding.fix);
    widgets.tooltip("gridscope has run this change: the finding went, and no new one came");
  }
  for (std::size_t i = 0; i < finding.answers.size(); ++i) {
    if (button(fmt::format("finding.answer.{}", i), finding.answers[i].title, false))
      apply(workspace, finding.answers[i]);
  }
}

}  // namespace gridscope::ui
