#include "app/analysis/array_values.hpp"
#include "app/cli/commands.hpp"
#include "app/cli/progress_line.hpp"
#include "app/data/data_file.hpp"
#include "app/platform/files.hpp"
#include "app/platform/text_file.hpp"

#include <ranges>

namespace gridscope {
namespace {

struct SavedArray {
  std::string name;
  std::filesystem::path file;
  DataEncoder encode;
};

std::vector<SavedArray> arrays_to_save(const Options& options) {
  std::vector<SavedArray> arrays;
  for (const std::string& pair : options.saved_arrays) {
    const std::size_t equals = pair.find('=');
    if (equals == std::string::npos) throw Error("--save: '{}' needs the form NAME=PATH.", pair);
    arrays.push_back({pair.substr(0, equals), pair.substr(equals + 1), data_encoder_for(pair.substr(equals + 1))});
  }
  return arrays;
}

/// Of several launches with such an array, the last is taken.
Dataset values_after(const FileCheck& check, const std::string& name, Runner& runner) {
  const auto array_in = [&](const CheckedLaunch& each) {
    const std::optional<std::size_t> array = each.run ? each.plan.launch->array_named(name) : std::nullopt;
    return array && each.plan.launch->arrays[*array].space == record::Space::global ? array : std::nullopt;
  };
  const auto launches = check.run ? std::span(check.run->launches) : std::span<const LaunchGroup>();
  for (const LaunchGroup& group : std::views::reverse(launches)) {
    const std::optional<std::size_t> array = array_in(group.checked);
    if (!array) continue;
    if (group.times > 1 || !group.has_contents)
      throw Error("--save: {} is launched several times, or has too much data to keep.",
                  group.checked.plan.program->name);
    // A program's launch keeps its inputs, but not its results.
    return values_of(runner.run(group.checked.plan, {.check_races = false}).trace, *array, Moment::after);
  }
  for (const CheckedLaunch& each : std::views::reverse(check.alone)) {
    if (const std::optional<std::size_t> array = array_in(each); array && each.run)
      return values_of(each.run->trace, *array, Moment::after);
  }
  throw Error("--save: no launch that ran has a global array called '{}'.", name);
}

}  // namespace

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

FileCheck reported(const std::function<FileCheck()>& make_check, const Options& options, Runner& runner,
                   std::ostream& out) {
  const std::vector<SavedArray> saved = arrays_to_save(options);
  FileCheck check = make_check();
  options.json ? write_json_report(check, out) : write_text_report(check, out);
  for (const auto& [name, file, encode] : saved) write_file(file, encode(values_after(check, name, runner)));
  return check;
}

int status_of(const FileCheck& check, const Options& options) {
  const bool failed =
      check.findings_of(Severity::error) > 0 || (options.strict && check.findings_of(Severity::warning) > 0);
  return failed ? exit_finding : exit_ok;
}

int check_command(const Options& options, std::ostream& out) {
  Progress progress;
  Runner runner(options.engine, &progress);
  const auto check = [&] {
    const ProgressLine line(progress);
    return check_file(options.scene(), request_for(options), runner);
  };
  return status_of(reported(check, options, runner, out), options);
}

}  // namespace gridscope
