#include <iostream>
#include <sstream>

#include "app/base/words.hpp"
#include "app/cli/commands.hpp"
#include "app/compile/program_cache.hpp"
#include "app/host/launch_scene.hpp"
#include "app/host/run_program.hpp"
#include "app/platform/interruption.hpp"
#include "app/platform/text_file.hpp"
#include "app/scene/files/scene_file.hpp"

namespace gridscope {
namespace {

namespace fs = std::filesystem;

Sources sources_of(const ProgramOptions& options) {
  Sources sources = settings_of(options);
  sources.is_trusted = true;
  for (const std::string& file : options.files) {
    std::string text = read_text_file(file);
    // Headers may be named too, as by `gridscope run *`. They are skipped, as the sources include them.
    if (is_any_of(ending_of(file), {".h", ".cuh", ".hpp"})) continue;
    sources.files.push_back({fs::weakly_canonical(fs::absolute(file)), std::move(text)});
  }
  if (sources.files.empty()) throw Error("A program needs a source file, not only headers.");
  return sources;
}

/// Returns whether all scenes could be written.
bool write_scenes(const ProgramRun& run, const Sources& sources, const fs::path& folder) {
  std::error_code failure;
  if (fs::create_directories(folder, failure); failure)
    throw Error("Cannot make the folder {}: {}.", folder.string(), failure.message());
  ProgramCache programs;
  bool all = true;
  for (const LaunchGroup& group : run.launches) {
    std::string name = group.checked.plan.program->name;
    name.resize(std::min(name.find('<'), name.size()));
    std::ranges::replace(name, ':', '_');
    all &= exit_ok == exit_status_of([&] {
             Document document;
             document.scene = scene_of(group, sources, programs);
             const fs::path file = folder / fmt::format("{}-{}.toml", group.number, name);
             write_file(file, scene_text(document));
             if (const std::string remark = left_unsaved(document.scene); !remark.empty())
               std::cerr << fmt::format("gridscope: Saved {}. {}\n", file.string(), remark);
             return exit_ok;
           });
  }
  return all;
}

int status_of(const ProgramRun& run, const Options& options) {
  const bool has_warning = run.findings_of(Severity::warning) > 0;
  if (run.findings_of(Severity::error) > 0 || (options.strict && has_warning)) return exit_finding;
  return run.ending == Ending::exited && run.status == 0 ? exit_ok : exit_cannot_run;
}

}  // namespace

int run_command(const Options& options) {
  const ProgramOptions& program = options.program;
  Runner runner(options.engine);
  Interruption interruption;
  ProgramRequest request{
      .arguments = program.arguments, .max_steps = program.max_steps, .with_accesses = !program.report.empty()};
  request.on_built = [&] {
    if (program.seconds) interruption.limit_time(std::chrono::duration<double>(*program.seconds));
  };
  ProgramRun run{.ending = Ending::not_built};
  try {
    request.sources = sources_of(program);
    run = run_program(request, runner, interruption.token());
  } catch (const Error& error) {
    run.engine = runner.engine();
    run.trouble = error.what();
  }
  if (run.ending == Ending::stopped && interruption.timed_out())
    run.trouble += fmt::format(" It had come to the time limit of {} s.", program.seconds.value_or(0));
  add_other_sizes(run, interruption.token());
  add_fixes(run, request.sources, runner, interruption.token());
  write_text_report(run, std::cerr);
  if (!program.report.empty()) {
    std::ostringstream report;
    write_json_report(run, report);
    write_file(program.report, report.view());
  }
  if (!program.scenes.empty() && !write_scenes(run, request.sources, program.scenes)) return exit_cannot_run;
  return status_of(run, options);
}

}  // namespace gridscope
