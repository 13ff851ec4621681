#include "app/cli/commands.hpp"
#include "app/cli/progress_line.hpp"
#include "app/compile/program_cache.hpp"
#include "app/pipeline/fixes.hpp"

namespace gridscope {

int check_command(const Options& options, std::ostream& out) {
  Progress progress;
  Runner runner(options.engine, &progress);
  ProgramCache programs;
  CheckedLaunch checked{.plan = plan_launch(options.scene(), programs), .engine = runner.engine()};
  if (checked.plan.refusal) {
    checked.findings = {invalid_launch(*checked.plan.refusal)};
  } else {
    const ProgressLine line(progress);
    LaunchRun& run = checked.run.emplace(runner.run(checked.plan, {.count_accesses = true}));
    add_fixes(checked.plan, run.report, runner, programs);
    checked.engine = run.engine;
    checked.findings = run.report.findings;
  }
  options.json ? write_json_report(checked, out) : write_text_report(checked, out);
  const Severity failing = options.strict ? Severity::warning : Severity::error;
  const bool failed =
      std::ranges::any_of(checked.findings, [&](const Finding& each) { return each.severity <= failing; });
  return failed ? exit_finding : exit_ok;
}

}  // namespace gridscope
