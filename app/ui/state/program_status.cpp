#include "app/ui/state/program_status.hpp"

#include <algorithm>

#include "app/base/words.hpp"
#include "app/ui/state/launch_choice.hpp"

namespace gridscope::ui {
namespace {

Offer offer_of_timeline(std::string title) {
  return {"program.details", std::move(title), ToggleMode{Mode::timeline}, "Open the timeline."};
}

/// Returns the line that most likely says why the program gave up.
std::string telling_line(const ProgramState& program) {
  if (!program.session) return "";
  const std::vector<std::string_view> lines = lines_of(trimmed(program.session->output));
  const auto usage =
      std::ranges::find_if(lines, [](std::string_view line) { return lower_case(trimmed(line)).starts_with("usage"); });
  return lines.empty() ? "" : on_one_line(trimmed(usage != lines.end() ? *usage : lines.back()));
}

/// Returns the first line of the trouble, and then the program's own last word.
std::string trouble_line(const ProgramState& program, const ProgramRun& run) {
  const std::vector<std::string_view> lines = lines_of(run.trouble);
  const std::string text(lines.empty() ? "The program ended without launching a kernel." : lines.front());
  const bool stopped = run.ending == Ending::stopped;
  if (stopped && !program.stopped_by_user && program.rights == Rights::confined)
    return text + " Run program has no such limit.";
  const std::string printed = stopped ? "" : telling_line(program);
  return text + (printed.empty() ? "" : " It printed: " + printed);
}

std::string_view a_finding(Severity severity) { return severity == Severity::error ? "an error" : "a warning"; }

/// Adds a remark for the host code and one for the launches, where they have a finding that the picture lacks.
void remark_on_findings(const ProgramState& program, const ProgramRun& run, std::vector<Remark>& remarks) {
  if (const HostFinding* host = worst_host_finding(run)) {
    const Finding& finding = host->finding;
    remarks.push_back({finding.severity,
                       fmt::format("The host code has {} at {}. {}.", a_finding(finding.severity),
                                   place_of(host->site, program), finding.first_sentence()),
                       Offer{"program.host", "Show", ToggleMode{Mode::timeline}, "Open the timeline."}});
  }
  const std::optional<std::size_t> worst = launch_to_show(run);
  if (!worst) return;
  const Finding* finding = worst_finding(run.launches[*worst]);
  if (finding == nullptr || program.coming_launch || worst == program.launch) return;
  const Finding* shown = program.launch ? worst_finding(run.launches[*program.launch]) : nullptr;
  if (shown != nullptr && shown->severity == finding->severity) return;
  remarks.push_back({finding->severity,
                     fmt::format("The launch at {} has {}. {}.", place_of(run.launches[*worst].site, program),
                                 a_finding(finding->severity), finding->first_sentence()),
                     Offer{"program.worst", "Show", ChooseLaunch{*worst}, "Show that launch."}});
}

void judge_run(const ProgramState& program, const ProgramRun& run, ProgramStatus& status) {
  const bool is_whole = run.ending == Ending::exited && run.status == 0;
  const bool has_trouble = !is_whole || run.launches.empty() || !program.launch_failure.empty();
  status.severity = run.findings_of(Severity::error) > 0                    ? Severity::error
                    : run.findings_of(Severity::warning) > 0 || has_trouble ? Severity::warning
                                                                            : Severity::note;
  if (!run.launches.empty() || !run.findings.empty())
    status.verdict = (!is_whole && run.ending == Ending::exited ? "Failed: " : "") + run.summary();
  remark_on_findings(program, run, status.remarks);
  if (!program.launch_failure.empty()) status.remarks.push_back({Severity::warning, program.launch_failure});
  if ((is_whole && !run.launches.empty()) || (run.ending == Ending::stopped && program.lacks_toolchain)) return;
  const Offer again{"program.again", "Run again", Action::run_program_again, "Run the program from its start."};
  status.remarks.push_back(
      {Severity::warning, trouble_line(program, run),
       run.ending == Ending::stopped && program.stopped_by_user ? again : offer_of_timeline("Details")});
}

std::string progress_of(const ProgramState& program) {
  if (program.coming_launch) return "opening main's launch…";
  if (program.session && program.session->installing) return "installing the compiler…";
  if (program.session && program.session->advance) return program.session->advance->text() + "…";
  return program.session && program.session->built ? "main is still running…" : "main is being built…";
}

std::string why_assumed(const ProgramState& program) {
  const ProgramRun* run = program.run();
  if (run == nullptr || program.lacks_toolchain) return "main has not run";
  if (!run->launches.empty()) return "not one of main's";
  if (run->wants_input) return "main lacks its data";
  switch (run->ending) {
    case Ending::not_built: return "main does not build";
    case Ending::stopped: return "main was stopped";
    case Ending::abandoned: return "gridscope cannot run all of main";
    default: break;
  }
  const bool shows_usage = lower_case(telling_line(program)).starts_with("usage");
  return shows_usage ? "main wants arguments" : "main launched nothing";
}

void name_origin(const ProgramState& program, ProgramStatus& status) {
  const ProgramRun* run = program.run();
  const auto say = [&](std::string origin, std::string detail) {
    status.origin = std::move(origin);
    status.detail = std::move(detail);
  };
  switch (program.origin) {
    case LaunchOrigin::assumed: say("Assumed launch", ": " + why_assumed(program)); break;
    case LaunchOrigin::earlier_run: say("Earlier launch", ": from an earlier run of main"); break;
    case LaunchOrigin::program:
      return say("main's launch", " at " + place_of(run->launches[program.launch.value_or(0)].site, program));
    case LaunchOrigin::other_code: say("What if", ": your changed code"); break;
    case LaunchOrigin::other_sizes: say("What if", ": your sizes, not main's"); break;
    case LaunchOrigin::other_arguments: say("What if", ": your arguments, not main's"); break;
  }
  if (program.busy()) {
    status.detail = (program.origin == LaunchOrigin::assumed ? " for now: " : ": ") + progress_of(program);
    if (program.running()) status.offer = {"program.stop", "Stop", Action::stop_program, "Key: Esc"};
  } else if (program.launch) {
    status.offer = {"program.back", "Back to main's", ChooseLaunch{*program.launch},
                    "Show the launch as main makes it. Ctrl+Z brings your changes back."};
  } else if (run != nullptr && !run->launches.empty() && program.launch_failure.empty()) {
    status.offer = {"program.show", "Show main's", ChooseLaunch{launch_to_show(*run).value_or(0)},
                    "Show a launch that main makes. Ctrl+Z brings your changes back."};
  }
}

}  // namespace

ProgramStatus status_of(const ProgramState& program) {
  ProgramStatus status;
  name_origin(program, status);
  if (const ProgramRun* run = program.run()) judge_run(program, *run, status);
  if (program.session && program.session->installing && program.running()) {
    status.remarks.push_back({Severity::note, *program.session->installing});
  } else if (program.why_not_confinable && !program.session) {
    status.remarks.push_back({Severity::note, "main did not run by itself. " + *program.why_not_confinable});
  } else if (program.lacks_toolchain && !program.why_not_confinable && !program.busy()) {
    status.remarks.push_back({Severity::note, "To run main, gridscope needs a CUDA compiler. It needs no GPU.",
                              Offer{"program.install", "Install it and run", Action::install_toolchain,
                                    "Download the compiler once, into gridscope's own folder."}});
  }
  return status;
}

std::string headline_of(const ProgramState& program) {
  if (!program.session && !program.starting) return "";
  const ProgramRun* run = program.run();
  if (run != nullptr) return run->ending == Ending::not_built ? "The program cannot be built." : run->summary();
  if (program.session && program.session->installing) return "Installing the compiler…";
  return program.session && program.session->built ? "The program is running…" : "Building the program…";
}

std::string place_of(const Site& site, const ProgramState& program) {
  if (site.line == 0) return "an unknown line";
  return site.file == program.main_file ? fmt::format("line {}", site.line) : site.text();
}

}  // namespace gridscope::ui
