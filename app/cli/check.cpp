#include "app/cli/commands.hpp"
#include "app/cli/progress_line.hpp"
#include "app/platform/files.hpp"
#include "app/platform/text_file.hpp"

namespace gridscope {
namespace {

std::optional<ProgramRequest> request_for(const Options& options) {
  if (!options.runs_main) return std::nullopt;
  const ProgramOptions& program = options.program;
  ProgramRequest request{
      .sources = settings_of(program), .arguments = program.arguments, .max_steps = options.scene().max_steps};
  const std::filesystem::path& file = options.documents.front().path;
  request.sources.files = {{std::filesystem::weakly_canonical(std::filesystem::absolute(file)), read_text_file(file)}};
  if (!program.input.empty()) request.input = read_file(program.input);
  if (program.seconds)
    request.time_limit =
        std::chrono::ceil<decltype(request.time_limit)>(std::chrono::duration<double>(*program.seconds));
  return request;
}

}  // namespace

int check_command(const Options& options, std::ostream& out) {
  Progress progress;
  Runner runner(options.engine, &progress);
  const FileCheck check = [&] {
    const ProgressLine line(progress);
    return check_file(options.scene(), request_for(options), runner);
  }();
  options.json ? write_json_report(check, out) : write_text_report(check, out);
  const bool failed =
      check.findings_of(Severity::error) > 0 || (options.strict && check.findings_of(Severity::warning) > 0);
  return failed ? exit_finding : exit_ok;
}

}  // namespace gridscope
