#include <fmt/ranges.h>

#include "app/base/words.hpp"
#include "app/cli/commands.hpp"
#include "app/launch/assumptions.hpp"

namespace gridscope {
namespace {

void write_row(std::ostream& out, std::string_view name, const std::string& text) {
  out << fmt::format("{:<9} {}\n", name, text);
}

void write_counts(const LaunchRun& run, std::ostream& out) {
  const Launch& launch = *run.trace.launch;
  const Counts& counts = run.report.counts;
  const auto threads = [&](ThreadTest test) { return grouped(counts.threads(test).count); };
  write_row(out, "threads",
            fmt::format("{} launched: {} active, {} filtered, {} with an illegal access{}", grouped(launch.threads()),
                        threads(is_active), threads(is_filtered), threads(is_illegal),
                        launch.index.empty() ? "" : fmt::format("; {} out of bounds", threads(is_out_of_bounds))));
  write_row(out, "warps",
            fmt::format("{} launched: {} divergent, {} idle", grouped(launch.warps()), grouped(counts.divergent_warps),
                        grouped(counts.idle_warps)));
  for (std::size_t i = 0; i < launch.arrays.size(); ++i) {
    if (launch.arrays[i].space != record::Space::global || !launch.arrays[i].users) continue;
    const ArrayCounts& array = counts.arrays[i];
    write_row(
        out, launch.arrays[i].name,
        fmt::format("{}: {} read, {} written, {} by several threads", counted(launch.arrays[i].elements(), "element"),
                    grouped(array.read), grouped(array.written.count), grouped(array.multi_written.count)));
  }
  for (std::size_t i = 0; i < run.trace.program->conditions.size(); ++i) {
    const Condition& condition = run.trace.program->conditions[i];
    const auto [no, yes] = run.trace.summary->tallies[i].evaluations;
    write_row(out, fmt::format("line {}", condition.line),
              fmt::format("{}: {} true, {} false, {}", condition_name(condition), fmt::group_digits(yes),
                          fmt::group_digits(no), counted(run.trace.summary->divergent_warps[i], "divergent warp")));
  }
}

void write_accesses(const AccessRows& rows, std::ostream& out) {
  for (const AccessRow& row : rows) {
    const int ways = record::worst_of(row.tally);
    const std::string cost = row.cost() == 0 ? "all outside the array"
                             : !row.shared
                                 ? fmt::format("{}, {} used", counted(row.cost(), "sector"), percent(row.efficiency()))
                             : ways > 1 ? fmt::format("{}-way bank conflict", ways)
                                        : "no bank conflict";
    write_row(out, "access",
              fmt::format("{} of {} on line {}: {}, {}", row.verb(), row.text, row.line,
                          counted(row.requests(), "request"), cost));
  }
}

void write_assumptions(const Plan& plan, std::ostream& out) {
  if (plan.is_captured()) return;
  const std::vector<std::string> guesses = guess_phrases(plan);
  if (!guesses.empty()) write_row(out, "assumed", fmt::to_string(fmt::join(guesses, "; ")));
}

void write_output(const Summary& summary, std::ostream& out) {
  if (summary.printf_calls == 0) return;
  std::string text;
  for (const PrintedLine& line : summary.printed) text += line.text;
  out << "\nOutput, by thread (a GPU promises no order):\n";
  for (const std::string_view line : lines_of(text)) out << on_one_line(line) << '\n';
  if (const std::string lost = lost_calls_text(summary.printf_calls, summary.printed); !lost.empty())
    out << lost << '\n';
}

void write_finding(const Finding& finding, const std::string& place, std::string_view indent, std::ostream& out) {
  out << fmt::format("{}{}: {}{}: {}\n", indent, name_of(finding.severity), finding.kind,
                     finding.line > 0 ? ", " + place : "", finding.message);
  if (!finding.example.empty()) out << fmt::format("{}  example: {}\n", indent, finding.example);
  if (!finding.cause.empty()) out << fmt::format("{}  cause: {}\n", indent, finding.cause);
  if (finding.fix) out << fmt::format("{}  fix, tried: {}\n", indent, finding.fix->title);
}

void write_group(const LaunchGroup& group, const EngineUsed& engine, std::ostream& out) {
  const CheckedLaunch& checked = group.checked;
  out << fmt::format("{}: {}", group.site.text(), launch_text(checked.plan));
  if (group.times > 1)
    out << fmt::format(", {} times{}", grouped(group.times), group.sizes_vary ? " with various sizes" : "");
  if (checked.run && group.times_race_checked < group.times)
    out << fmt::format(" ({} checked for races)",
                       group.times_race_checked == 0 ? "not" : grouped(group.times_race_checked));
  out << '\n';
  if (checked.engine.gpu != engine.gpu) out << fmt::format("  on the CPU. {}\n", checked.engine.note);
  for (const Finding& finding : checked.findings)
    write_finding(finding, Site{group.file, finding.line}.text(), "  ", out);
}

void write_launch(const CheckedLaunch& checked, std::ostream& out) {
  if (checked.run)
    out << text_of(checked.run->report.headline.title) << "\n" << checked.run->report.headline.detail << "\n\n";
  write_row(out, "launch", launch_text(checked.plan));
  if (checked.run) {
    write_row(out, "engine", (checked.engine.gpu ? "GPU: " : "CPU. ") + checked.engine.note);
    if (checked.plan.scene.lesson.empty()) write_assumptions(checked.plan, out);
    write_counts(*checked.run, out);
    write_accesses(checked.run->report.accesses.value_or(AccessRows()), out);
    write_output(*checked.run->trace.summary, out);
  }
  if (!checked.plan.program->replaced.empty()) out << '\n' << checked.plan.program->replaced << '\n';
  out << '\n';
  if (!has_mistake(checked.findings) && checked.plan.is_assumed()) {
    out << "No mistake shows in this launch, which gridscope assumed.\n";
  } else if (checked.findings.empty()) {
    out << "No findings.\n";
  }
  for (const Finding& finding : checked.findings) write_finding(finding, fmt::format("line {}", finding.line), "", out);
  std::vector<std::string> unchecked;
  for (const FindingKind kind : checked.run ? checked.run->report.not_checked() : std::span<const FindingKind>())
    unchecked.emplace_back(name_of(kind));
  if (!unchecked.empty()) out << fmt::format("Not checked: {}.\n", listed(unchecked));
}

void write_run(const ProgramRun& run, std::ostream& out) {
  if (run.ending != Ending::not_built) {
    out << fmt::format("gridscope, on {}: {}\n", run.engine.gpu ? run.engine.note : "the CPU", run.summary());
  }
  for (const LaunchGroup& group : run.launches) write_group(group, run.engine, out);
  for (const HostFinding& each : run.findings) {
    const std::string times = each.times > 1 ? fmt::format(", {} times", grouped(each.times)) : "";
    write_finding(each.finding, each.site.text() + times, "", out);
  }
  if (!run.trouble.empty()) out << fmt::format("gridscope: {}\n", run.trouble);
}

void write_programs_output(std::string_view output, std::ostream& out) {
  constexpr std::size_t most_lines = 10;
  if (trimmed(output).empty()) return;
  const std::vector<std::string_view> lines = lines_of(trimmed(output));
  out << (lines.size() > most_lines ? "The program's output ends:\n" : "The program's output:\n");
  for (const std::string_view line : std::span(lines).last(std::min(lines.size(), most_lines)))
    out << "  " << on_one_line(line) << '\n';
  out << '\n';
}

}  // namespace

void write_text_report(const ProgramRun& run, std::ostream& out) {
  if (run.ending != Ending::not_built) out << '\n';
  write_run(run, out);
}

void write_text_report(const FileCheck& check, std::ostream& out) {
  const bool has_launches = check.run && !check.run->launches.empty();
  if (has_launches || (check.run && !check.run->findings.empty())) {
    write_programs_output(check.output, out);
    write_run(*check.run, out);
  }
  if (!check.why_assumed.empty()) {
    out << fmt::format("main gave no launch to check. {}\n", check.why_assumed);
    if (check.run &&
        (check.run->ending == Ending::exited || check.run->ending == Ending::crashed || check.run->wants_input))
      out << "Give it arguments after --, or input with --input FILE.\n";
  } else if (!check.run && !check.alone.empty() && check.alone.front().plan.is_assumed() &&
             check.alone.front().plan.program->syntax->outline.has_main) {
    out << "main was not run, so its own launches are not checked.\n\n";
  }
  for (const CheckedLaunch& checked : check.alone) {
    if (check.run || check.alone.size() > 1)
      out << fmt::format("\n== {}{}\n", checked.plan.program->name, has_launches ? ", which main did not launch" : "");
    write_launch(checked, out);
  }
  for (const auto& [name, reason] : check.unchecked) out << fmt::format("\n{} was not checked. {}\n", name, reason);
  if (check.alone.size() + check.unchecked.size() + (has_launches ? 1 : 0) < 2) return;
  out << fmt::format("\nIn all: {}, {} and {}.\n", counted(check.findings_of(Severity::error), "error"),
                     counted(check.findings_of(Severity::warning), "warning"),
                     counted(check.findings_of(Severity::note), "note"));
}

}  // namespace gridscope
