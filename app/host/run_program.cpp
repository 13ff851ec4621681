#include "app/host/run_program.hpp"

#include "app/analysis/hardware/occupancy.hpp"
#include "app/base/words.hpp"
#include "app/host/build/own_files.hpp"
#include "app/host/calls/calls.hpp"
#include "app/host/calls/transfer.hpp"
#include "app/host/process/confined_folder.hpp"

namespace gridscope {
namespace {

void end_with(ProgramRun& run, Ending ending, std::string trouble) {
  run.ending = ending;
  run.trouble = std::move(trouble);
}

std::string at_site(const Site& site) { return site.line > 0 ? " at " + site.text() : ""; }

/// A warning adds nothing where its line has a finding already.
void add_compiler_warnings(const Build& build, const HostCode& code, const ProgramRun& run, Journal& journal) {
  for (const auto& [file, warning] : build.warnings()) {
    const Site site{code.users_file(file), warning.line};
    const auto has_it = [&](const LaunchGroup& group) {
      return group.file == site.file && std::ranges::count(group.checked.findings, site.line, &Finding::line) > 0;
    };
    const std::optional<Finding> finding = finding_of(warning);
    if (finding && !site.file.empty() && std::ranges::none_of(run.launches, has_it)) journal.add({*finding, site});
  }
}

/// Follows host code that has computed for long since its last call.
class LongRun {
 public:
  explicit LongRun(Progress* progress) : progress_(progress) {}

  /// Returns false for a call of the program's own.
  bool answers(Context& context) {
    if (context.name() != "busy") {
      task_.reset();
      site_ = {};
      return false;
    }
    const std::vector<Site> sites = context.code.sites_of(context.call);
    if (!sites.empty() && (!task_ || sites.front() != site_)) {
      site_ = sites.front();
      task_.reset();
      task_.emplace(progress_, "Running host code" + at_site(site_), std::nullopt);
    }
    context.process.finish_call(0);
    return true;
  }

  std::string place() const { return task_ ? " in host code" + at_site(site_) : ""; }

 private:
  Progress* progress_;
  std::optional<Progress::Task> task_;
  Site site_;
};

/// Answers calls until the program has ended, or until the run cannot go on.
void serve(Context& context, ProgramRun& run, const std::optional<Confinement>& confinement, bool has_no_input,
           runtime::Lack& lack, Progress* progress) {
  const std::stop_token stop = context.process.stop_token();
  const auto end_as_stopped = [&](const std::string& place) {
    const std::optional<Limit> limit = context.process.limit_reached();
    end_with(run, Ending::stopped,
             fmt::format("The program was stopped{}{}.", place,
                         limit && confinement ? ", as it came to " + confinement->text_of(*limit) : ""));
  };
  LongRun long_run(progress);
  try {
    for (;;) {
      context.call = context.process.next_call();
      if (long_run.answers(context)) continue;
      if (run.launches.empty()) lack = context.call.lack;
      // What it failed to read would make its sizes 0, or anything at all.
      if (lack.input && has_no_input) return end_with(run, Ending::abandoned, "The program wants input.");
      context.process.finish_call(answer(context));
    }
  } catch (const Child::Gone&) {
    const Child::Ending ending = context.process.wait();
    run.status = ending.status;
    // Ctrl+C reaches the program too, and sooner.
    if (stop.stop_requested() || ending.was_interrupted()) return end_as_stopped(long_run.place());
    if (ending.signal != 0)
      return end_with(run, Ending::crashed,
                      fmt::format("The program crashed{}: {}.", at_site(context.crash_site), ending.signal_name));
    if (ending.status != 0) run.trouble = fmt::format("The program ended with status {}.", ending.status);
    context.omissions.find_all(context);
  } catch (const Cancelled&) {
    end_as_stopped(" in its launch" + at_site(context.site()));
  } catch (const std::bad_alloc&) {
    end_with(run, Ending::abandoned,
             fmt::format("The run cannot go on{}. This computer has no memory left.", at_site(context.site())));
  } catch (const std::exception& error) {
    end_with(run, Ending::abandoned, fmt::format("The run cannot go on{}. {}", at_site(context.site()), error.what()));
  }
}

/// Says whether CUDA refused the launch, and its arrays have no element at all.
bool has_no_data(const LaunchGroup& launch) {
  const std::optional<Capture>& capture = launch.checked.plan.scene.capture;
  return !launch.checked.run && capture &&
         std::ranges::all_of(capture->arrays, [](const CapturedArray& each) { return each.contents.empty(); });
}

/// A program that nobody asked to run is not to blame for what it was not given.
void excuse_lack(runtime::Lack lack, const Syntax& syntax, const ProgramRequest& request, ProgramRun& run) {
  const bool reads_arguments =
      std::ranges::any_of(syntax.nodes, [](const Node& node) { return node.is(Node::Kind::name, "argv"); });
  run.wants_input = lack.input && request.input.empty();
  lack.file.back() = '\0';
  const bool has_no_sizes =
      std::ranges::any_of(run.launches, [](const LaunchGroup& each) { return !each.checked.run; });
  const bool has_failed =
      has_no_sizes || (run.launches.empty() && (run.ending == Ending::exited || run.ending == Ending::crashed));
  const bool lacks_file = lack.file.front() != '\0' && has_failed;
  const bool lacks_arguments = request.arguments.empty() && reads_arguments && !run.launches.empty() &&
                               std::ranges::all_of(run.launches, has_no_data);
  if ((!lacks_file && !lacks_arguments) || run.wants_input) return;
  run = {.ending = Ending::abandoned,
         .trouble = lacks_file ? fmt::format("The program wants the file {}, which is not beside it.",
                                             on_one_line(lack.file.data()))
                               : "The program wants arguments.",
         .wants_input = true};
}

Confinement confinement_of(const ProgramRequest& request, const Build& build, const ConfinedFolder& folder) {
  const std::string scratch = folder.path().string();
  return {.scratch = scratch,
          .files = folder.readable(),
          .software = build.toolchain().folders(),
          .environment = {"HOME=" + scratch, "TMPDIR=" + scratch,
                          fmt::format("{}={}", runtime::source_folder_variable,
                                      folder_of(build.sources().files.front()).string())},
          .time_limit = request.time_limit,
          .allowance = request.allowance};
}

void run_built(const ProgramRequest& request, Build& build, Runner& runner, ProgramRun& run,
               const std::stop_token& stop) {
  const Sources& sources = build.sources();
  HostCode code(sources, build.executable());
  Child::Setup setup{build.executable(), request.arguments, runtime::channel_variable,
                     request.folder,     request.on_output, request.input};
  setup.arguments.insert(setup.arguments.begin(), "./" + sources.files.front().path.stem().string());
  std::optional<ConfinedFolder> folder;
  if (request.confined || !sources.is_trusted) {
    folder.emplace(sources, fmt::format("{}\n{}", fmt::join(request.arguments, "\n"), request.input));
    setup.folder = folder->path();
    setup.confinement = confinement_of(request, build, *folder);
  }
  const Card card = runner.gpu() != nullptr ? runner.gpu()->card() : model_card(CardChoice::own);
  if (request.on_built) request.on_built();
  HostProcess process(setup, stop);
  Allocations allocations(process);
  Modules modules(sources, code, process, allocations);
  const std::stop_token ending = process.stop_token();
  Launcher launcher(runner, {request.max_steps, request.with_accesses}, run.launches, ending);
  Journal journal(run, request.on_steps);
  Context context{process, build, code, allocations, modules, launcher, journal, card};
  runtime::Lack lack{};
  const bool excuses_lack = setup.confinement || request.excuses_lack;
  serve(context, run, setup.confinement, excuses_lack && request.input.empty(), lack, runner.progress());
  launcher.finish(run.ending);
  if (run.ending == Ending::exited) find_short_copies(context);
  add_compiler_warnings(build, code, run, journal);
  std::ranges::stable_sort(run.findings, {}, [](const HostFinding& each) { return each.finding.severity; });
  if (excuses_lack) excuse_lack(lack, *build.parsed_files().of(sources.files.front().path), request, run);
}

/// Turns what keeps a program from starting into the run's ending.
ProgramRun attempted(bool confined, const Runner& runner, const std::function<void(ProgramRun&)>& attempt) {
  ProgramRun run;
  try {
    if (const std::optional<std::string> reason = confined ? why_not_confinable() : std::nullopt)
      throw Error("{}", *reason);
    attempt(run);
  } catch (const Cancelled&) {
    end_with(run, Ending::stopped, "The build was stopped.");
  } catch (const std::runtime_error& error) {
    end_with(run, Ending::not_built, error.what());
  }
  run.engine = runner.engine();
  return run;
}

}  // namespace

std::optional<std::string> why_not_confinable() { return try_confinement(); }

ProgramRun run_program(const ProgramRequest& request, Runner& runner, const std::stop_token& stop) {
  KeptBuild kept;
  return run_program(request, kept, runner, stop);
}

ProgramRun run_program(const ProgramRequest& request, KeptBuild& kept, Runner& runner, const std::stop_token& stop) {
  return attempted(request.confined, runner, [&](ProgramRun& run) {
    Sources sources = request.sources;
    sources.is_trusted = !request.confined;
    run_built(request, kept.of(sources, forwarded_calls(), stop), runner, run, stop);
  });
}

ProgramRun run_program(const ProgramRequest& request, Build& build, Runner& runner, const std::stop_token& stop) {
  return attempted(request.confined || !build.sources().is_trusted, runner,
                   [&](ProgramRun& run) { run_built(request, build, runner, run, stop); });
}

}  // namespace gridscope
