#include <nlohmann/json.hpp>

#include <sstream>

#include "app/cli/commands.hpp"

namespace gridscope {
namespace {

using Json = nlohmann::ordered_json;

constexpr int report_format = 1;

Json json_of(const Launch& launch, Count thread) {
  return {{"blockIdx", launch.block_idx(thread).parts()}, {"threadIdx", launch.thread_idx(thread).parts()}};
}

Json json_of(const Launch& launch, const Finding& finding) {
  Json json = {{"kind", name_of(finding.kind)}, {"severity", name_of(finding.severity)}};
  if (finding.line > 0) json["line"] = finding.line;
  if (!finding.array.empty()) json["array"] = finding.array;
  if (finding.count > 0) json.update({{"count", finding.count}, {"unit", type_of(finding.kind).unit}});
  json["message"] = finding.message;
  if (finding.thread) json.update({{"thread", json_of(launch, *finding.thread)}, {"example", finding.example}});
  if (!finding.cause.empty()) json["cause"] = finding.cause;
  if (finding.fix) json["fix"] = finding.fix->title;
  return json;
}

Json json_of(const Launch& launch, const AccessRow& row) {
  Json json = {
      {"line", row.line}, {"array", launch.arrays[row.array].name}, {"op", row.verb()}, {"requests", row.requests()}};
  json.update(row.shared ? Json{{"bank_ways", record::worst_of(row.tally)},
                                {"passes", row.cost()},
                                {"bank_conflicts", row.tally.cost - row.tally.phases}}
                         : Json{{"sectors", row.cost()}, {"bytes_used", row.tally.bytes}});
  json["text"] = row.text;
  return json;
}

void add_counts(const LaunchRun& run, Json& json) {
  const Launch& launch = *run.trace.launch;
  const Counts& counts = run.report.counts;
  if (!run.report.headline.title.empty()) json["headline"] = text_of(run.report.headline.title);
  json["threads"] = {{"launched", launch.threads()},
                     {"active", counts.threads(is_active).count},
                     {"filtered", counts.threads(is_filtered).count},
                     {"illegal_access", counts.threads(is_illegal).count}};
  if (!launch.index.empty()) json["threads"]["out_of_bounds"] = counts.threads(is_out_of_bounds).count;
  json["warps"] = {{"launched", launch.warps()}, {"divergent", counts.divergent_warps}, {"idle", counts.idle_warps}};
  json["arrays"] = Json::object();
  for (std::size_t i = 0; i < launch.arrays.size(); ++i) {
    if (launch.arrays[i].space != record::Space::global || !launch.arrays[i].users) continue;
    json["arrays"][launch.arrays[i].name] = {{"elements", launch.arrays[i].elements()},
                                             {"read", counts.arrays[i].read},
                                             {"written", counts.arrays[i].written.count},
                                             {"multi_written", counts.arrays[i].multi_written.count}};
  }
  if (const Summary& summary = *run.trace.summary; summary.printf_calls > 0) {
    json["printf_calls"] = summary.printf_calls;
    for (const PrintedLine& line : summary.printed) {
      json["output"].push_back(json_of(launch, line.thread));
      json["output"].back().update({{"line", line.line}, {"text", line.text}});
    }
  }
  json["conditions"] = Json::array();
  for (std::size_t i = 0; i < run.trace.program->conditions.size(); ++i) {
    const Condition& condition = run.trace.program->conditions[i];
    const auto [no, yes] = run.trace.summary->tallies[i].evaluations;
    json["conditions"].push_back({{"line", condition.line},
                                  {"text", condition_name(condition)},
                                  {"true", yes},
                                  {"false", no},
                                  {"divergent_warps", run.trace.summary->divergent_warps[i]}});
  }
  json["accesses"] = Json::array();
  for (const AccessRow& row : run.report.accesses.value_or(AccessRows()))
    json["accesses"].push_back(json_of(launch, row));
  if (const std::optional<LaunchTraffic>& traffic = run.report.traffic)
    json["traffic"] = {
        {"global_loads", traffic->global_loads}, {"global_stores", traffic->global_stores}, {"flops", traffic->flops}};
}

Json json_of(const CheckedLaunch& checked) {
  Json launch = {{"kernel", checked.plan.program->name},
                 {"source", checked.plan.is_assumed() ? "assumed" : "given"},
                 {"grid", checked.plan.launch->grid.size.parts()},
                 {"block", checked.plan.launch->block.size.parts()},
                 {"valid", checked.run.has_value()}};
  if (checked.run) add_counts(*checked.run, launch);
  launch["findings"] = Json::array();
  for (const Finding& finding : checked.findings) launch["findings"].push_back(json_of(*checked.plan.launch, finding));
  if (checked.run) {
    launch["not_checked"] = Json::array();
    for (const FindingKind kind : checked.run->report.not_checked()) launch["not_checked"].push_back(name_of(kind));
  }
  if (!checked.plan.program->replaced.empty()) launch["source_note"] = checked.plan.program->replaced;
  return launch;
}

Json json_of(const LaunchGroup& group) {
  Json json = json_of(group.checked);
  json.update({{"source", "program"},
               {"file", group.file.string()},
               {"host", {{"file", group.site.file.string()}, {"line", group.site.line}}},
               {"number", group.number},
               {"times", group.times}});
  if (group.checked.run) json["times_checked_for_races"] = group.times_race_checked;
  if (group.sizes_vary) json["sizes_vary"] = true;
  return json;
}

std::string_view name_of(Ending ending) {
  switch (ending) {
    case Ending::exited: return "exited";
    case Ending::crashed: return "crashed";
    case Ending::stopped: return "stopped";
    case Ending::not_built: return "not-built";
    case Ending::abandoned: break;
  }
  return "abandoned";
}

Json empty_report(const EngineUsed& engine) {
  return {{"format", report_format},
          {"engine", engine.gpu ? "gpu" : "cpu"},
          {"engine_note", engine.note},
          {"findings", Json::array()},
          {"launches", Json::array()}};
}

void write(const Json& report, std::ostream& out) {
  out << report.dump(2, ' ', false, Json::error_handler_t::replace) << '\n';
}

Json json_of(const ProgramRun& run) {
  Json report = empty_report(run.engine);
  for (const HostFinding& each : run.findings) {
    report["findings"].push_back(json_of(Launch(), each.finding));
    report["findings"].back().update({{"file", each.site.file.string()}, {"times", each.times}});
    if (const Site& other = each.unordered_with; other.line > 0)
      report["findings"].back()["unordered_with"] = {{"file", other.file.string()}, {"line", other.line}};
  }
  for (const LaunchGroup& group : run.launches) {
    report["launches"].push_back(json_of(group));
    if (group.checked.engine.gpu != run.engine.gpu)
      report["launches"].back()["engine_note"] = group.checked.engine.note;
  }
  report["program"] = {{"ending", name_of(run.ending)}, {"launches", run.launch_count()}};
  if (run.ending == Ending::exited) report["program"]["status"] = run.status;
  if (!run.trouble.empty()) report["program"]["message"] = run.trouble;
  return report;
}

}  // namespace

void write_json_report(std::span<const MarkedSubmission> marked, std::ostream& out) {
  Json report = {{"format", report_format}, {"submissions", Json::array()}};
  for (const MarkedSubmission& each : marked) {
    const Mark& mark = each.mark;
    Json json = {{"file", each.submission.file.string()},
                 {"name", each.submission.name},
                 {"passed", mark.passed},
                 {"n", Json::array()},
                 {"reason", mark.reason},
                 {"findings", Json::array()}};
    if (mark.failure) {
      const Shape data = mark.failure->scene.data;
      for (int axis = 0; axis < data.rank; ++axis) json["n"].push_back(data.size[axis]);
    }
    if (const auto& launch = mark.launch) {
      for (const Finding& finding : mark.findings) json["findings"].push_back(json_of(*launch, finding));
    }
    if (!mark.passed) json["mistake"] = mark.mistake;
    report["submissions"].push_back(std::move(json));
  }
  write(report, out);
}

std::string gradescope_results(std::span<const MarkedSubmission> marked) {
  Json results = {{"visibility", "visible"}, {"tests", Json::array()}};
  for (const MarkedSubmission& each : marked) {
    results["tests"].push_back({{"name", each.submission.name},
                                {"name_format", "text"},
                                {"score", each.mark.passed ? 1 : 0},
                                {"max_score", 1},
                                {"status", each.mark.passed ? "passed" : "failed"},
                                {"output", each.mark.reason},
                                {"output_format", "text"}});
  }
  std::ostringstream out;
  write(results, out);
  return std::move(out).str();
}

void write_json_report(const ProgramRun& run, std::ostream& out) { write(json_of(run), out); }

void write_json_report(const FileCheck& check, std::ostream& out) {
  Json report =
      check.run ? json_of(*check.run) : empty_report(check.alone.empty() ? check.engine : check.alone.front().engine);
  if (check.run) report["program"]["output"] = check.output;
  if (!check.why_assumed.empty()) report["program"]["message"] = check.why_assumed;
  for (const CheckedLaunch& checked : check.alone) report["launches"].push_back(json_of(checked));
  for (const auto& [name, reason] : check.unchecked)
    report["kernels_not_checked"].push_back({{"kernel", name}, {"message", reason}});
  write(report, out);
}

}  // namespace gridscope
