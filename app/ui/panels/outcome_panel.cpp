#include "app/ui/panels/outcome_panel.hpp"

#include <algorithm>
#include <utility>

#include "app/base/words.hpp"
#include "app/ui/panels/console.hpp"
#include "app/ui/panels/finding_card.hpp"

namespace gridscope::ui {
namespace {

bool is_pressing(const Finding& finding) {
  return finding.severity != Severity::note || finding.kind == "assumed-size";
}

}  // namespace

OutcomePanel::Tab OutcomePanel::open_tab(const Workspace& workspace) const {
  const auto& figure_data = workspace.results.figure_data;
  if (!figure_data || !workspace.view.shows(Stage::arrows)) return Tab::none;
  const Findings& findings = figure_data->report.findings;
  const bool prints = figure_data->trace.summary->printf_calls > 0;
  if (chosen_ == Tab::none || (chosen_ == Tab::findings && !findings.empty()) || (chosen_ == Tab::output && prints))
    return chosen_.value_or(Tab::none);
  return std::ranges::any_of(findings, is_pressing) ? Tab::findings : prints ? Tab::output : Tab::none;
}

const Finding* OutcomePanel::finding(const Workspace& workspace) const {
  if (open_tab(workspace) != Tab::findings) return nullptr;
  const Findings& findings = workspace.results.figure_data->report.findings;
  return &findings[place_ % std::ssize(findings)];
}

void OutcomePanel::show(Widgets& widgets, Workspace& workspace, Box& box) {
  const std::shared_ptr<const FigureData> figure_data = workspace.results.figure_data;
  if (!figure_data || !workspace.view.shows(Stage::arrows)) return;
  if (std::exchange(program_, figure_data->trace.program) != figure_data->trace.program) {
    chosen_.reset();
    place_ = 0;
  }
  const Tab tab = open_tab(workspace);
  const Box head{box.left, box.top - 4, box.right, box.top + 21};
  if (tab != Tab::none) {
    Box own = box.cut_right(box.width() < 640 ? box.width()
                                              : std::max(box.width() * 0.55, std::min(box.width() * 0.64, 520.0)));
    box.right -= 32;
    if (!box.empty())
      widgets.painter.paint(
          Rect{.box = {box.right + 15, box.top, box.right + 16, box.bottom}, .fill = widgets.theme.rule});
    if (const Finding* open = finding(workspace)) finding_card(widgets, workspace, *open, own);
    own.top += 28;
    if (tab == Tab::output) console(widgets, workspace, own);
  }
  tabs(widgets, workspace, head);
}

void OutcomePanel::tabs(Widgets& widgets, const Workspace& workspace, Box row) {
  const Findings& findings = workspace.results.figure_data->report.findings;
  const Count calls = workspace.results.figure_data->trace.summary->printf_calls;
  const Count count = std::ssize(findings);
  const Tab open = open_tab(workspace);
  const auto chip = [&](const char* id, const std::string& text, bool on) {
    const bool clicked = widgets.chip(id, row.cut_right(widgets.chip_width(text)), text, on);
    row.right -= 5;
    return clicked;
  };
  if (calls > 0 && chip("output", "Output", open == Tab::output))
    chosen_ = open == Tab::output ? Tab::none : Tab::output;
  if (count == 0) return;
  if (open == Tab::findings && count > 1) {
    if (chip("finding.next", fmt::format("{} of {}  ›", place_ % count + 1, count), true)) place_ = place_ % count + 1;
    return widgets.tooltip("The next finding");
  }
  const std::string name = counted(count, findings.front().severity == Severity::note ? "note" : "finding");
  if (chip("findings", name, open == Tab::findings)) chosen_ = open == Tab::findings ? Tab::none : Tab::findings;
}

}  // namespace gridscope::ui
