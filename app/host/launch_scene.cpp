#include "app/host/launch_scene.hpp"

#include <set>

#include "app/base/words.hpp"
#include "app/host/build/own_files.hpp"
#include "app/launch/captured.hpp"
#include "app/launch/host_sizes.hpp"
#include "app/pipeline/fixes.hpp"
#include "app/pipeline/trials/other_sizes.hpp"
#include "app/source/header_copies.hpp"

namespace gridscope {
namespace {

namespace fs = std::filesystem;

constexpr int most_launches_to_fix = 8;

enum class Headers : std::uint8_t { quoted, all };

/// Returns the file with the program's own headers written into it, each once.
std::string with_headers(const fs::path& file, const Sources& sources, ParsedFiles& parsed, std::set<fs::path>& seen,
                         Headers wanted) {
  seen.insert(file);
  const Syntax& syntax = *parsed.of(file);
  std::vector<TextEdit> edits;
  for (const Directive& directive : syntax.outline.directives) {
    if (wanted == Headers::quoted && !directive.header.starts_with('"')) continue;
    const fs::path header = included_file(directive.header, file, sources);
    if (!header.empty())
      edits.push_back(
          {directive.range, seen.contains(header) ? "" : with_headers(header, sources, parsed, seen, wanted) + '\n'});
  }
  return edited(syntax.text, std::move(edits));
}

/// The shortest source comes first.
std::vector<std::string> sources_to_try(const LaunchGroup& group, const Sources& sources) {
  std::vector<fs::path> files = {group.file};
  for (const SourceFile& file : sources.files) files.push_back(file.path);
  std::vector<std::string> texts = {sources.defining_lines() + sources.text_of(group.file)};
  Sources own = sources;
  own.files = {{group.file, sources.text_of(group.file)}};
  // Copies of the headers leave the kernel on its own lines.
  if (std::string copied = with_own_headers(own); copied != own.files.front().text)
    texts.insert(sources.definitions.empty() ? texts.end() : texts.begin(), std::move(copied));
  ParsedFiles parsed(sources);
  for (const Headers wanted : {Headers::quoted, Headers::all}) {
    for (const fs::path& file : files) {
      std::set<fs::path> seen;
      const std::string text = sources.defining_lines() + with_headers(file, sources, parsed, seen, wanted);
      if (seen.contains(group.file) && std::ranges::count(texts, text) == 0) texts.push_back(text);
    }
  }
  return texts;
}

/// With the host code's own formulas, other data shows what the program would have done.
Scene with_formulas(const Scene& scene, std::shared_ptr<const Program> program, Compiler& compiler,
                    const std::stop_token& stop) {
  const std::optional<HostSizes> host =
      matching_host_sizes(plan_launch(std::move(program), scene, compiler, stop), compiler);
  const bool follows = host && !host->sizes[0].name.empty() && !host->is_in_device_code() && host->block.empty();
  return follows ? with_host_sizes(scene, *host) : scene;
}

}  // namespace

Scene scene_of(const LaunchGroup& group, const Sources& sources, ProgramCache& programs, const std::stop_token& stop) {
  const Program& original = *group.checked.plan.program;
  Scene scene = group.checked.plan.scene;
  std::string reason;
  for (const std::string& source : sources_to_try(group, sources)) {
    scene.source = source;
    std::vector<std::string> names = {original.name};
    for (std::size_t i = 0; i < names.size(); ++i) {
      try {
        const std::shared_ptr<const Program> program = programs.compile(source, scene.kernel = names[i], stop);
        if (signature_of(*program) == signature_of(original)) return with_formulas(scene, program, programs, stop);
        reason = "Its parameters are not the same there.";
        // The name may have been given to another overload.
        const auto is_namesake = [&](const std::string& name) { return name.starts_with(original.name + '('); };
        if (i == 0) std::ranges::copy_if(program->kernels, std::back_inserter(names), is_namesake);
      } catch (const CompileError& error) {
        reason = lines_of(error.what()).front();
      }
    }
  }
  throw Error("{} cannot be shown, as it does not compile apart from the program. {}", original.name, reason);
}

void add_other_sizes(ProgramRun& run, const std::stop_token& stop) {
  ProgramCache programs;
  std::set<const Program*> tried;
  try {
    for (LaunchGroup& group : run.launches) {
      CheckedLaunch& checked = group.checked;
      if (!checked.run || has_mistake(checked.findings) || std::ssize(tried) == most_launches_to_fix ||
          !tried.insert(checked.plan.program.get()).second)
        continue;
      Report report = checked.run->report;
      report.findings = checked.findings;
      if (std::optional<Finding> note = find_other_sizes(checked.plan, report, programs, stop)) {
        checked.run->report.headline.title = {{note->first_sentence(), Tone::filtered}};
        add_finding(checked.findings, std::move(*note));
      }
    }
  } catch (const Cancelled&) {
    return;
  }
}

void add_fixes(ProgramRun& run, const Sources& sources, Runner& runner, const std::stop_token& stop) {
  ProgramCache programs;
  int tried = 0;
  for (LaunchGroup& group : run.launches) {
    CheckedLaunch& checked = group.checked;
    const auto has_remedy = [](const Finding& finding) { return !finding.remedies.empty(); };
    if (!checked.run || !group.has_contents || std::ranges::none_of(checked.findings, has_remedy)) continue;
    if (++tried > most_launches_to_fix) return;
    try {
      Plan plan = checked.plan;
      plan.scene = scene_of(group, sources, programs, stop);
      // A remedy goes by the lines of the kernel's own file.
      if (without_header_copies(plan.scene.source) != without_header_copies(sources.text_of(group.file))) continue;
      Report report = checked.run->report;
      report.findings = checked.findings;
      if (add_fixes(plan, report, runner, programs, stop)) checked.findings = report.findings;
    } catch (const Error&) {
      continue;
    } catch (const Cancelled&) {
      return;
    }
  }
}

}  // namespace gridscope
