#include "app/host/run_program.hpp"

#include "app/analysis/hardware/occupancy.hpp"
#include "app/base/words.hpp"
#include "app/host/calls/calls.hpp"
#include "app/host/calls/transfer.hpp"

namespace gridscope {
namespace {

void end_with(ProgramRun& run, Ending ending, std::string trouble) {
  run.ending = ending;
  run.trouble = std::move(trouble);
}

std::string at_site(const Site& site) { return site.line > 0 ? " at " + site.text() : ""; }

/// Finds what only shows in a program that has come to its end.
void find_omissions(const Context& context) {
  for (const auto& [thread, launches] : context.unchecked) {
    for (const Unchecked& launch : launches) {
      context.journal.add(
          FindingKind::unchecked_error, launch.site,
          fmt::format("CUDA refuses this launch of {}, and the program never learns of it.", launch.kernel),
          "Only cudaGetLastError tells of a refused launch. cudaDeviceSynchronize and cudaMemcpy succeed.");
    }
  }
  if (context.unflushed.empty()) return;
  context.journal.add(FindingKind::unflushed_printf, context.unflushed_site,
                      fmt::format("The program ends before the kernel's output is flushed, and loses {} of it.",
                                  counted(std::ssize(lines_of(trimmed(context.unflushed))), "line")),
                      "A kernel's printf appears when the host waits for it: call cudaDeviceSynchronize.");
}

/// Answers calls until the program has ended, or until the run cannot go on.
void serve(Context& context, ProgramRun& run, const std::stop_token& stop) {
  try {
    for (;;) {
      context.call = context.process.next_call();
      context.process.finish_call(answer(context));
    }
  } catch (const Child::Gone&) {
    const Child::Ending ending = context.process.wait();
    run.status = ending.status;
    // Ctrl+C reaches the program too, and sooner.
    if (stop.stop_requested() || ending.was_interrupted())
      return end_with(run, Ending::stopped, "The program was stopped.");
    if (ending.signal != 0)
      return end_with(run, Ending::crashed,
                      fmt::format("The program crashed{}: {}.", at_site(context.crash_site), ending.signal_name));
    if (ending.status != 0) run.trouble = fmt::format("The program ended with status {}.", ending.status);
    find_omissions(context);
  } catch (const Cancelled&) {
    end_with(run, Ending::stopped, fmt::format("The program was stopped in its launch{}.", at_site(context.site())));
  } catch (const Error& error) {
    end_with(run, Ending::abandoned, fmt::format("The run cannot go on{}. {}", at_site(context.site()), error.what()));
  } catch (const std::bad_alloc&) {
    end_with(run, Ending::abandoned,
             fmt::format("The run cannot go on{}. This computer has no memory left.", at_site(context.site())));
  }
}

void run_built(const ProgramRequest& request, Build& build, Runner& runner, ProgramRun& run,
               const std::stop_token& stop) {
  HostCode code(request.sources, build.executable());
  std::vector<std::string> arguments = request.arguments;
  arguments.insert(arguments.begin(), "./" + request.sources.files.front().path.stem().string());
  if (request.on_built) request.on_built();
  HostProcess process({build.executable(), arguments, runtime::channel_variable, request.folder, request.on_output},
                      stop);
  Allocations allocations(process);
  Modules modules(request.sources, code, process, allocations);
  Launcher launcher(runner, {request.max_steps, request.with_accesses}, run.launches, stop);
  Journal journal(run, request.on_steps);
  Context context{
      process, build,    code,    allocations,
      modules, launcher, journal, runner.gpu() != nullptr ? runner.gpu()->card() : model_card(CardChoice::own)};
  serve(context, run, stop);
  launcher.finish(run.ending);
  if (run.ending == Ending::exited) find_short_copies(context);
  std::ranges::stable_sort(run.findings, {}, [](const HostFinding& each) { return each.finding.severity; });
}

}  // namespace

ProgramRun run_program(const ProgramRequest& request, Runner& runner, const std::stop_token& stop) {
  ProgramRun run{.engine = runner.engine()};
  try {
    Build build(request.sources, forwarded_calls(), stop);
    run_built(request, build, runner, run, stop);
  } catch (const Cancelled&) {
    end_with(run, Ending::stopped, "The build was stopped.");
  } catch (const std::runtime_error& error) {
    end_with(run, Ending::not_built, error.what());
  }
  return run;
}

}  // namespace gridscope
