#include "app/ui/panels/source_panel.hpp"

#include <imgui.h>

#include <algorithm>
#include <utility>

#include "app/figure/parts/listing.hpp"
#include "app/scene/edit/guard.hpp"
#include "app/scene/edit/source_edits.hpp"
#include "app/ui/panels/program_panel.hpp"

namespace gridscope::ui {
namespace {

constexpr double lowest_editor = 220;

std::string source_of(const Scene& scene) {
  return scene.guarded ? scene.source : without_guard(scene).value_or(scene.source);
}

/// Beside the timeline, a launch that gridscope made up would pass for one of the program's.
bool hides_launch(const Workspace& workspace) { return workspace.program.shown && workspace.program.launch.empty(); }

LineMarks marks_for(const Workspace& workspace, const Explanation& explanation) {
  const PipelineState& results = workspace.results;
  LineMarks marks{.linked = workspace.linked_line};
  const auto add = [&](const std::vector<Diagnostic>& diagnostics, bool as_notes) {
    for (const auto& [line, error, message] : diagnostics) {
      marks.alerts.emplace(line, Phrase{message, error ? Tone::illegal : Tone::filtered});
      if (error && as_notes) marks.notes.emplace(line, LineNote{{message, "error"}, Tone::illegal, true});
    }
  };
  if (results.problem) add(results.problem->diagnostics, true);
  if (results.problem || hides_launch(workspace) || !results.figure_data || !results.scene ||
      results.scene->source != workspace.scene.source)
    return marks;
  marks.notes = explanation.notes;
  for (const Finding& finding :
       workspace.view.shows(Stage::arrows) ? results.figure_data->report.findings : Findings()) {
    if (finding.severity != Severity::note)
      marks.alerts.emplace(
          finding.line, Phrase{finding.message, finding.severity == Severity::error ? Tone::illegal : Tone::filtered});
  }
  add(results.figure_data->trace.program->warnings, false);
  return marks;
}

/// The compiler's first errors. Returns their height.
double draw_errors(Pen& pen, const std::vector<Diagnostic>& diagnostics, Box box) {
  constexpr int most_errors = 3;
  const double top = box.top;
  int shown = 0;
  for (const auto& [line, error, message] : diagnostics) {
    // Only a remark on the whole source goes with them, and no warning.
    if (error ? shown++ >= most_errors : line > 0) continue;
    const Spans words = {{line > 0 ? fmt::format("Line {}: ", line) : "", Font::sans_bold, pen.theme.illegal.strong},
                         {message.substr(0, 400), Font::sans, pen.theme.ink}};
    box.top += pen.paragraph(words, box, 13.5, 6) + 4;
  }
  return box.top - top;
}

}  // namespace

void SourcePanel::remember(const Workspace& workspace) {
  const std::optional<Plan>& plan = workspace.results.plan;
  if (!plan) return;
  // In a whole program the kernel may be a long way down.
  const std::vector<PtxLine>& listing = plan->program->listing;
  const auto start = std::ranges::find_if(listing, &PtxLine::source_line);
  const bool is_another =
      !plan_ || plan_->program->name != plan->program->name || plan_->scene.title != plan->scene.title;
  const bool is_renaming =
      editor_.active() && plan_ && plan_->program->code.instructions.size() == plan->program->code.instructions.size();
  if (is_another && !is_renaming && start != listing.end()) editor_.reveal(start->source_line);
  plan_ = plan;
}

void SourcePanel::show(Widgets& widgets, Workspace& workspace, Box& box, const Explanation& explanation) {
  remember(workspace);
  header(widgets, workspace, box.cut_top(control_height - 2));
  box.top += 5;
  program_buttons(widgets, workspace, box);
  arguments_.show(widgets, workspace, box);

  const std::string source = source_of(workspace.scene);
  const std::optional<Problem>& problem = workspace.results.problem;
  const bool has_errors = problem && !problem->diagnostics.empty();
  const Box wide{box.left - 7, box.top, box.right + 7, box.bottom};
  const auto draw_footer = [&](Pen& pen, double top) {
    if (has_errors) return draw_errors(pen, problem->diagnostics, {box.left, top + 2, box.right, top + 400});
    return plan_ && !hides_launch(workspace)
               ? draw_listing(pen, launch_listing(*plan_), {wide.left, top, wide.right, top + 400}).height()
               : 0;
  };
  const double footer = widgets.measured([&](Pen& pen) { return draw_footer(pen, 0); });
  const double height = std::min(std::max(editor_.fit(widgets.painter, source, wide.width()), 110.0),
                                 std::max(box.height() - footer - 6, lowest_editor));
  if (const int line = std::exchange(workspace.line_to_reveal, 0); line > 0) editor_.reveal(line);
  if (const int line = std::exchange(workspace.line_to_keep, 0); line > 0) editor_.keep_in_view(line);
  if (std::optional<Editor::Edit> edit = editor_.show(widgets, {wide.left, wide.top, wide.right, wide.top + height},
                                                      source, marks_for(workspace, explanation))) {
    take(workspace, std::move(*edit));
  }
  workspace.editing = editor_.active();
  workspace.pointed_line = editor_.pointed_line();
  box.top += height + 6;
  widgets.draw([&](Pen& pen) { box.top += draw_footer(pen, box.top); });
}

void SourcePanel::take(Workspace& workspace, Editor::Edit edit) const {
  workspace.typed_at = ImGui::GetTime();
  if (edit.new_kernel) {
    Document fresh{{scene_of_new_source(workspace.scene, std::move(edit.text))}, workspace.figure};
    fresh.view = {.element_labels = ElementLabels::value, .ptx = workspace.view.ptx};
    workspace.load(fresh);
    workspace.file.reset();
  } else if (edit.text != source_of(workspace.scene)) {
    set_source(workspace.scene, std::move(edit.text));
  }
  if (!edit.note.empty()) workspace.notice = {edit.note};
}

void SourcePanel::header(Widgets& widgets, Workspace& workspace, Box row) {
  const bool clicked = widgets.button("copy", row.cut_right(58), copied_ ? "Copied" : "Copy");
  if (clicked)
    ImGui::SetClipboardText(
        (plan_ && !workspace.results.problem ? listing_of(*plan_).text : source_of(workspace.scene)).c_str());
  copied_ = clicked || (copied_ && ImGui::IsItemHovered());
  widgets.tooltip("Copy the kernel and its launch");
  row.right -= 6;
  if (widgets.chip("ptx", row.cut_right(46), "PTX", workspace.view.ptx)) workspace.view.ptx = !workspace.view.ptx;
  widgets.tooltip("Show what the compiler makes of each line");
  row.right -= 6;
  if (widgets.chip("arguments", row.cut_right(90), "Arguments", arguments_.open)) arguments_.open = !arguments_.open;
  widgets.tooltip("Scalars, array sizes and contents, and which variables are the index");
  row.right -= 10;

  const std::optional<Problem>& problem = workspace.results.problem;
  const std::vector<std::string> kernels = problem && !workspace.results.plan ? problem->kernels
                                           : plan_                            ? plan_->program->kernels
                                                                              : std::vector<std::string>();
  if (kernels.size() < 2) return widgets.label(row, {"Kernel", Font::sans_bold, widgets.theme.ink}, Align::left, 15.5);
  std::vector<MenuItem> items;
  items.reserve(kernels.size());
  for (const std::string& name : kernels) items.push_back({{name, Font::mono, widgets.theme.ink}});
  const std::string& name = workspace.results.plan ? workspace.results.plan->program->name : workspace.scene.kernel;
  const auto current = static_cast<int>((std::ranges::find(kernels, name) - kernels.begin()) % std::ssize(kernels));
  if (const std::optional<int> chosen = widgets.menu("kernel", row, items[current].label, items, current);
      chosen && *chosen != current) {
    Scene& scene = workspace.scene;
    scene.kernel = kernels[*chosen];
    // A lesson's kernels are written for its one launch; a file's may have nothing in common.
    scene.open_data = scene.open_block = workspace.guide.experiments.empty() && scene.lesson.empty();
    workspace.view.selected.reset();
  }
}

void SourcePanel::show_presenting(Widgets& widgets, const Workspace& workspace, const Box& box,
                                  const Explanation& explanation) {
  remember(workspace);
  if (!plan_) return;
  Listing listing = listing_of(*plan_);
  if (!workspace.results.problem) listing.notes.insert(explanation.notes.begin(), explanation.notes.end());
  widgets.draw([&](Pen& pen) {
    pen.add(Clip{box.grown(2)});
    draw_listing(pen, listing, box);
    pen.add(Clip{});
  });
}

}  // namespace gridscope::ui
