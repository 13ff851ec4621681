#include "app/ui/sidebar/source_panel.hpp"

#include <imgui.h>

#include <algorithm>
#include <utility>

#include "app/figure/parts/listing.hpp"
#include "app/ui/state/launch_choice.hpp"

namespace gridscope::ui {
namespace {

constexpr double lowest_editor = 110;
/// The sidebar scrolls if it cannot give a long source this much height.
constexpr double lowest_scrolling_editor = 220;
constexpr double highest_footer = 400;
constexpr double editor_overhang = 7;

/// Beside the timeline, a launch that gridscope made up would look like one of the program's.
bool hides_launch(const Workspace& workspace) {
  return workspace.mode == Mode::timeline && workspace.program.origin != LaunchOrigin::program;
}

LineMarks marks_for(const Context& context, const Explanation& explanation) {
  const Workspace& workspace = context.workspace;
  const PipelineState& results = workspace.results;
  LineMarks marks{.linked = context.input.linked_line};
  const auto alert = [&](const Diagnostic& each) {
    marks.alerts.emplace(each.line, Phrase{each.message, each.error ? Tone::illegal : Tone::filtered});
  };
  for (const Diagnostic& each : results.problem ? results.problem->diagnostics : std::vector<Diagnostic>()) {
    alert(each);
    if (each.error) marks.notes.emplace(each.line, LineNote{{each.message, "error"}, Tone::illegal, true});
  }
  if (results.problem || hides_launch(workspace) || workspace.program.picture_is_stale || !results.figure_data ||
      !results.scene || results.scene->source != workspace.scene.source)
    return marks;
  marks.notes = explanation.notes;
  for (const Finding& finding :
       workspace.view.shows(Stage::arrows) ? results.figure_data->report.findings : Findings()) {
    if (finding.severity != Severity::note)
      marks.alerts.emplace(
          finding.line, Phrase{finding.message, finding.severity == Severity::error ? Tone::illegal : Tone::filtered});
  }
  std::ranges::for_each(results.figure_data->trace.program->warnings, alert);
  return marks;
}

/// Draws the compiler's first errors, and returns their height.
double draw_errors(Pen& pen, const std::vector<Diagnostic>& diagnostics, Box box) {
  constexpr int most_errors = 3;
  const double top = box.top;
  int shown = 0;
  for (const auto& [line, error, message] : diagnostics) {
    // A remark on the whole source is shown too, but a warning about a line is not.
    if (error ? shown++ >= most_errors : line > 0) continue;
    const Spans words = {{line > 0 ? fmt::format("Line {}: ", line) : "", Font::sans_bold, pen.theme.illegal.strong},
                         {message.substr(0, 400), Font::sans, pen.theme.ink}};
    box.top += pen.paragraph(words, box, small_text, 6) + tiny_gap;
  }
  return box.top - top;
}

/// Shows the row for a source that has `main`. It cuts the room it needs off the top of `box`.
void program_buttons(const Context& context, Box& box) {
  constexpr double run_width = 118;
  const auto& [widgets, workspace, input, send] = context;
  const ProgramState& program = workspace.program;
  if (!program.can_run) return;
  Box row = take_top(box, low_control_height, chip_gap);
  const Box button = take_left(row, run_width, small_gap);
  if (program.running() && workspace.mode == Mode::timeline) {
    if (widgets.button("stop program", button, "Stop program")) send(Action::stop_program);
    return;
  }
  const bool is_the_only_way = !program.session && !program.starting && !program.lacks_toolchain;
  if (widgets.button("run program", button, "Run program", is_the_only_way ? Emphasis::primary : Emphasis::plain))
    send(Action::run_program);
  widgets.tooltip(
      "Build this file and run its main function with your own rights, and with no time limit. It is not confined: it "
      "can do anything that you can do on this computer.");
  widgets.label(
      row, widgets.muted(is_the_only_way ? "to see its own launches and data" : "unconfined, with your own rights"),
      Align::left, small_text);
}

/// If the program launches that kernel, this shows such a launch. But it never drops code that the user has typed.
Command choice_of_kernel(const Workspace& workspace, const std::string& kernel) {
  const ProgramRun* run = workspace.program.run();
  if (const std::optional<std::size_t> launch = run != nullptr ? launch_to_show(*run, kernel) : std::nullopt;
      launch && !workspace.program.source_is_edited)
    return ChooseLaunch{*launch};
  return Edit{[kernel](Document& document) {
    Scene& scene = document.scene;
    scene.kernel = kernel;
    // A lesson's kernels are written for the same launch, but a file's kernels may have nothing in common.
    scene.open_data = scene.open_block = scene.open_arguments =
        document.guide.experiments.empty() && scene.lesson.empty() && !scene.exercise;
    if (scene.open_data && scene.capture) scene = started_afresh(scene, scene.source);
    // Two kernels are compared on the same data.
    if (document.pinned && scene.open_data) scene = with_sizes(scene, {.data = document.pinned->data});
    document.view.selected.reset();
  }};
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
      editor.active() && plan_ && plan_->program->code.instructions.size() == plan->program->code.instructions.size();
  if (is_another && !is_renaming && start != listing.end()) editor.reveal(start->source_line);
  plan_ = plan;
}

void SourcePanel::show(const Context& context, Box& box, const Explanation& explanation) {
  const auto& [widgets, workspace, input, send] = context;
  remember(workspace);
  header(context, take_top(box, low_control_height, chip_gap));
  program_buttons(context, box);
  if (!workspace.scene.exercise) arguments_.show(context, box);

  const std::string source = workspace.shown_source();
  const std::optional<Problem>& problem = workspace.results.problem;
  const bool has_errors = problem && !problem->diagnostics.empty();
  const Box wide = inset(box, -editor_overhang, 0);
  const auto draw_footer = [&](Pen& pen, double top) {
    if (has_errors) return draw_errors(pen, problem->diagnostics, {box.left, top + 2, box.right, top + highest_footer});
    const bool is_in_source = workspace.scene.exercise && workspace.scene.exercise->launched_by == LaunchedBy::student;
    return plan_ && !hides_launch(workspace) && !is_in_source && !(problem && problem->remedy)
               ? draw_listing(pen, launch_listing(*plan_), {wide.left, top, wide.right, top + highest_footer}).height()
               : 0;
  };
  const double footer = widgets.measured([&](Pen& pen) { return draw_footer(pen, 0); });
  const double height = std::min(std::max(editor.fit(widgets.painter, source, wide.width()), lowest_editor),
                                 std::max(box.height() - footer - small_gap, lowest_scrolling_editor));
  if (std::optional<Editor::Edit> edit =
          editor.show(widgets, Box(wide).cut_top(height), source, marks_for(context, explanation))) {
    typed_at_ = ImGui::GetTime();
    if (edit->new_kernel || edit->text != source) send(EditSource{std::move(edit->text), edit->new_kernel});
    if (!edit->note.empty()) send(Notice{edit->note});
  }
  input.editor_has_keys = editor.active();
  input.pointed_line = editor.pointed_line();
  box.top += height + small_gap;
  widgets.draw([&](Pen& pen) { box.top += draw_footer(pen, box.top); });
}

void SourcePanel::header(const Context& context, Box row) {
  const auto& [widgets, workspace, input, send] = context;
  constexpr double ptx_width = 46;
  constexpr double arguments_width = 90;
  const bool clicked =
      widgets.button("copy", take_right(row, copy_button_width, small_gap), copied_ ? "Copied" : "Copy");
  if (clicked) send(CopyText{plan_ && !workspace.results.problem ? listing_of(*plan_).text : workspace.shown_source()});
  copied_ = clicked || (copied_ && ImGui::IsItemHovered());
  widgets.tooltip("Copy the kernel and its launch.");
  if (widgets.chip("ptx", take_right(row, ptx_width, small_gap), "PTX", workspace.view.ptx))
    send(Edit{[](Document& document) { document.view.ptx = !document.view.ptx; }});
  widgets.tooltip("Show the instructions that the compiler makes from each line.");
  if (!workspace.scene.exercise) {
    if (widgets.chip("arguments", take_right(row, arguments_width, control_gap), "Arguments", arguments_.open))
      arguments_.open = !arguments_.open;
    widgets.tooltip("Set the kernel's scalars, the sizes and contents of its arrays, and its index variables.");
  }

  const std::optional<Problem>& problem = workspace.results.problem;
  const std::vector<std::string> kernels = problem && !workspace.results.plan ? problem->kernels
                                           : plan_                            ? plan_->program->kernels
                                                                              : std::vector<std::string>();
  if (kernels.size() < 2) return widgets.heading(row, "Kernel");
  std::vector<MenuItem> items;
  items.reserve(kernels.size());
  for (const std::string& name : kernels) items.push_back({{name, Font::mono, widgets.theme.ink}});
  const std::string& name = workspace.results.plan ? workspace.results.plan->program->name : workspace.scene.kernel;
  const auto current = static_cast<int>((std::ranges::find(kernels, name) - kernels.begin()) % std::ssize(kernels));
  if (const std::optional<int> chosen = widgets.menu("kernel", row, items[current].label, items, current);
      chosen && *chosen != current)
    send(choice_of_kernel(workspace, kernels[*chosen]));
}

void SourcePanel::show_presenting(const Context& context, const Box& box, const Explanation& explanation) {
  const auto& [widgets, workspace, input, send] = context;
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
