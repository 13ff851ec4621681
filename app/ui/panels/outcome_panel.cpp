#include "app/ui/panels/outcome_panel.hpp"

#include <algorithm>
#include <utility>

#include "app/base/words.hpp"
#include "app/ui/panels/console.hpp"
#include "app/ui/panels/finding_card.hpp"

namespace gridscope::ui {
namespace {

bool needs_attention(const Finding& finding) {
  return finding.severity != Severity::note || qualifies_verdict(finding.kind);
}

}  // namespace

OutcomePanel::Tab OutcomePanel::open_tab(const Workspace& workspace) const {
  const auto& figure_data = workspace.results.figure_data;
  if (!figure_data || !workspace.view.shows(Stage::arrows)) return Tab::none;
  const Findings& findings = figure_data->report.findings;
  const bool prints = figure_data->trace.summary->printf_calls > 0;
  if (chosen_ == Tab::none || (chosen_ == Tab::findings && !findings.empty()) || (chosen_ == Tab::output && prints))
    return chosen_.value_or(Tab::none);
  return std::ranges::any_of(findings, needs_attention) ? Tab::findings : prints ? Tab::output : Tab::none;
}

const Finding* OutcomePanel::finding(const Workspace& workspace) const {
  if (open_tab(workspace) != Tab::findings) return nullptr;
  const Findings& findings = workspace.results.figure_data->report.findings;
  return &findings[place_ % std::ssize(findings)];
}

void OutcomePanel::show(const Context& context, Box& box) {
  const auto& [widgets, workspace, input, send] = context;
  const std::shared_ptr<const FigureData> figure_data = workspace.results.figure_data;
  if (!figure_data || !workspace.view.shows(Stage::arrows)) return;
  if (std::exchange(program_, figure_data->trace.program) != figure_data->trace.program) {
    chosen_.reset();
    place_ = 0;
  }
  const Tab tab = open_tab(workspace);
  const Box head = inset(box, 0, -tiny_gap).cut_top(chip_height);
  if (tab != Tab::none) {
    constexpr double room_for_both = 640;
    constexpr double wanted_width = 520;
    const double room = box.width();
    Box own = take_right(box, room < room_for_both ? room : std::clamp(wanted_width, room * 0.55, room * 0.64),
                         2 * group_gap);
    if (!box.empty())
      widgets.fill({box.right + group_gap - 1, box.top, box.right + group_gap, box.bottom}, widgets.theme.rule);
    if (const Finding* open = finding(workspace)) finding_card(context, *open, own);
    own.top += low_control_height;
    if (tab == Tab::output) console(context, own);
  }
  tabs(context, head);
}

void OutcomePanel::tabs(const Context& context, Box row) {
  const auto& [widgets, workspace, input, send] = context;
  const Findings& findings = workspace.results.figure_data->report.findings;
  const Count calls = workspace.results.figure_data->trace.summary->printf_calls;
  const Count count = std::ssize(findings);
  const Tab open = open_tab(workspace);
  const auto chip = [&](const char* id, const std::string& text, bool on) {
    return widgets.chip(id, take_right(row, widgets.chip_width(text), chip_gap), text, on);
  };
  if (calls > 0 && chip("output", "Output", open == Tab::output))
    chosen_ = open == Tab::output ? Tab::none : Tab::output;
  if (count == 0) return;
  if (open == Tab::findings && count > 1) {
    if (chip("finding.next", fmt::format("{} of {}  ›", place_ % count + 1, count), true)) place_ = place_ % count + 1;
    return widgets.tooltip("Show the next finding.");
  }
  const std::string name = counted(count, findings.front().severity == Severity::note ? "note" : "finding");
  if (chip("findings", name, open == Tab::findings)) chosen_ = open == Tab::findings ? Tab::none : Tab::findings;
}

}  // namespace gridscope::ui
