#include "app/host/file_check.hpp"

#include "app/base/words.hpp"
#include "app/compile/remedies.hpp"
#include "app/host/launch_scene.hpp"
#include "app/pipeline/fixes.hpp"
#include "app/pipeline/trials/fair_plan.hpp"
#include "app/pipeline/trials/other_sizes.hpp"

namespace gridscope {
namespace {

std::vector<std::string> kernels_of(const Scene& scene, Compiler& compiler, const std::stop_token& stop) {
  if (!scene.kernel.empty()) return {scene.kernel};
  try {
    compiler.compile(source_to_run(scene, compiler, stop), "", stop);
    return {""};
  } catch (const NoSuchKernel& several) {
    return several.kernels;
  } catch (const CompileError&) {
    // A kernel may compile although another does not.
    std::vector<std::string> names;
    for (const Declaration& each : compiler.parse(scene.source, stop)->outline.declarations) {
      if (each.kind == Declaration::Kind::kernel && !each.names.empty() &&
          std::ranges::count(names, each.qualified_name()) == 0)
        names.push_back(each.qualified_name());
    }
    return names.size() > 1 ? names : std::vector<std::string>{""};
  }
}

std::string why_no_launch(const ProgramRun& run, std::string_view output) {
  constexpr std::size_t longest = 160;
  std::string why =
      run.trouble.empty() ? "The program ended without a launch." : std::string(lines_of(run.trouble).front());
  if (const std::vector<std::string_view> lines = lines_of(trimmed(output)); !trimmed(output).empty())
    why +=
        fmt::format(" The last line that it printed is \"{}\".", on_one_line(trimmed(lines.back()).substr(0, longest)));
  return why;
}

void run_main(ProgramRequest request, Rights rights, std::string_view kernel, Runner& runner, FileCheck& check,
              const std::stop_token& stop) {
  constexpr std::size_t most_output = 4096;
  request.confined = rights == Rights::confined;
  request.with_accesses = true;
  if (!request.on_output) {
    request.on_output = [&output = check.output](std::string_view text) {
      output += text;
      if (output.size() > most_output) output.erase(0, output.size() - most_output);
    };
  }
  ProgramRun& run = check.run.emplace(run_program(request, runner, stop));
  if (run.launches.empty()) check.why_assumed = why_no_launch(run, check.output);
  std::erase_if(run.launches,
                [&](const LaunchGroup& group) { return !kernel.empty() && !launches_kernel(group, kernel); });
  add_other_sizes(run, stop);
  add_fixes(run, request.sources, runner, stop);
}

CheckedLaunch check_alone(const Scene& scene, Runner& runner, Compiler& compiler, const std::stop_token& stop) {
  CheckedLaunch checked{.plan = plan_fairly(scene, compiler, stop), .engine = runner.engine()};
  if (checked.plan.refusal) {
    checked.findings = {invalid_launch(*checked.plan.refusal)};
    return checked;
  }
  LaunchRun& run = checked.run.emplace(runner.run(checked.plan, {.stop = stop, .count_accesses = true}));
  add_other_sizes(checked.plan, run, compiler, stop);
  add_fixes(checked.plan, run.report, runner, compiler, stop);
  checked.engine = run.engine;
  checked.findings = run.report.findings;
  return checked;
}

/// Returns why a kernel could not be checked. Where a remedy is known, it stands in place of the compiler's errors.
std::string reason_for(const Error& error, const Scene& scene, Compiler& compiler, const std::stop_token& stop) {
  const auto* rejected = dynamic_cast<const CompileError*>(&error);
  const std::optional<SourceRemedy> remedy =
      rejected != nullptr ? remedy_for(scene.source, scene.kernel, *rejected, compiler, stop) : std::nullopt;
  if (!remedy) return error.what();
  std::string options;
  for (const auto& [name, value] : remedy->definitions) options += fmt::format(" -D {}={}", name, value);
  return fmt::format("{} In the window, the button '{}' mends that.{}", remedy->sentence, remedy->title,
                     options.empty() ? "" : " Here, add" + options);
}

/// Says whether the source is a program whose `main` leads to a launch, but never to this kernel.
bool is_left_out(const Program& program) {
  const Outline& outline = program.syntax->outline;
  NameSet reached = {"main"};
  const auto is_reached = [&](const Declaration& each) {
    return std::ranges::any_of(each.names, [&](const std::string& name) { return reached.contains(name); });
  };
  for (std::size_t before = 0; std::exchange(before, reached.size()) != reached.size();) {
    for (const Declaration& each : outline.declarations) {
      // A class or a variable may lead to a launch in ways that names do not show.
      const bool is_function = each.kind == Declaration::Kind::host_function || each.kind == Declaration::Kind::kernel;
      if (is_function && is_reached(each)) reached.insert(each.mentions.begin(), each.mentions.end());
      for (const TextRange token : is_function ? std::span<const TextRange>() : program.syntax->tokens_in(each.range))
        reached.emplace(token.in(program.syntax->text));
    }
  }
  const std::string_view name = bare_name(program.name);
  return outline.has_main && !reached.contains(name.substr(name.rfind(':') + 1)) &&
         std::ranges::any_of(outline.declarations, [&](const Declaration& each) {
           return each.kind == Declaration::Kind::kernel && is_reached(each);
         });
}

/// A program is not wrong for what it never does.
void excuse_unused(CheckedLaunch& checked) {
  if (!has_mistake(checked.findings)) return;
  for (Finding& finding : checked.findings) {
    // An empty kernel is empty under any launch.
    const bool is_empty = finding.kind == FindingKind::uncovered && finding.array.empty();
    if (finding.severity != Severity::note && !is_empty) doubt(finding, "The program never launches this kernel.");
  }
  if (checked.run) checked.run->report.headline.title = {{checked.findings.front().first_sentence()}};
}

}  // namespace

Count FileCheck::findings_of(Severity severity) const {
  Count all = run ? run->findings_of(severity) : 0;
  for (const CheckedLaunch& checked : alone) all += std::ranges::count(checked.findings, severity, &Finding::severity);
  return all;
}

FileCheck check_file(const Scene& scene, std::optional<ProgramRequest> request, Runner& runner,
                     const std::stop_token& stop, Rights rights) {
  FileCheck check;
  ProgramCache programs;
  if (request && programs.parse(scene.source, stop)->outline.has_main)
    run_main(std::move(*request), rights, scene.kernel, runner, check, stop);
  check.engine = runner.engine();
  const std::vector<LaunchGroup> none;
  const std::vector<LaunchGroup>& launches = check.run ? check.run->launches : none;
  const auto was_launched = [&](std::string_view kernel) {
    return std::ranges::any_of(launches, [&](const LaunchGroup& group) {
      return kernel.empty() || bare_name(group.checked.plan.program->name) == bare_name(kernel);
    });
  };
  const bool has_ended = check.run && check.run->ending == Ending::exited;
  const bool is_complete = has_ended && check.run->status == 0 &&
                           (check.why_assumed.empty() || !programs.parse(scene.source, stop)->outline.has_launch);
  std::string first_reason;
  for (const std::string& kernel : kernels_of(scene, programs, stop)) {
    if (was_launched(kernel)) continue;
    Scene own = scene;
    own.kernel = kernel;
    try {
      check.alone.push_back(check_alone(own, runner, programs, stop));
      if (is_complete || is_left_out(*check.alone.back().plan.program)) excuse_unused(check.alone.back());
    } catch (const Error& error) {
      const std::string reason = reason_for(error, own, programs, stop);
      if (first_reason.empty()) first_reason = reason;
      check.unchecked.push_back({kernel, std::string(lines_of(reason).front())});
    }
  }
  if (first_reason.empty() || !launches.empty() || !check.alone.empty() || check.findings_of(Severity::error) > 0)
    return check;
  if (check.why_assumed.empty()) throw Error("{}", first_reason);
  throw Error("Nothing could be checked. {}\nWithout the host code: {}", check.why_assumed, first_reason);
}

}  // namespace gridscope
