#include "app/analysis/text/headline.hpp"

#include <algorithm>

#include "app/analysis/report.hpp"
#include "app/analysis/text/names.hpp"
#include "app/analysis/traffic.hpp"
#include "app/base/words.hpp"

namespace gridscope {
namespace {

using record::ThreadFlags;

struct Facts {
  const Trace& trace;
  const Counts& counts;
  const Findings& findings;
  const Report& report;
  Count threads(ThreadTest test) const { return counts.threads(test).count; }
};

constexpr bool is_stray_writer(ThreadFlags flags) { return is_stray(flags) && (flags & record::wrote_global) != 0; }

/// Returns whether each stray writer has detail, and writes one row below its own.
bool strays_land_in_next_row(const Facts& facts) {
  const Launch& launch = *facts.trace.launch;
  if (launch.index.size() != 2 || !facts.counts.main_array) return false;
  const std::size_t array = *facts.counts.main_array;
  const Group strays = facts.counts.threads(is_stray_writer);
  const auto next_from = [&](Count thread) {
    const auto test = [](record::Mark flags) { return is_stray_writer(static_cast<ThreadFlags>(flags)); };
    return facts.trace.summary->threads.find({thread, strays.last + 1}, test).value_or(strays.last + 1);
  };
  for (Count thread = next_from(strays.first); thread <= strays.last; thread = next_from(thread + 1)) {
    const std::optional<ThreadDetail> detail = facts.trace.detail_of(thread);
    if (!detail) return false;
    for (const Touch& touch : facts.trace.touches(*detail, array)) {
      if (touch.element / launch.arrays[array].shape.size.x - 1 != detail->value_of(launch.index[1].variable))
        return false;
    }
  }
  return true;
}

enum class ArrayNames : std::uint8_t { given, left_out };

/// Returns words such as "past the end of C".
std::string illegal_place(const Facts& facts, record::Access weakest, ArrayNames array_names) {
  std::vector<std::string> names;
  bool past_end = facts.trace.summary->faults[record::bad_pointer].threads == 0;
  for (const Array& array : facts.trace.launch->arrays) {
    const record::Fault& fault = facts.trace.summary->faults[array.region];
    if (fault.threads == 0 || fault.access < static_cast<std::uint64_t>(weakest)) continue;
    names.push_back(array.name);
    past_end = past_end && array.element_at(~fault.lowest_address_inverted) >= 0;
  }
  if (array_names == ArrayNames::left_out || names.empty()) return past_end ? "past the end" : "outside the arrays";
  return (past_end ? "past the end of " : "outside ") + listed(names);
}

bool checks_index(const Trace& trace) {
  return trace.program->bounds_global_index() || (trace.program->parts_read & any_block_idx) == 0;
}

Sentence illegal_access_title(const Facts& facts) {
  const Count illegal = facts.threads(is_illegal);
  const Count strays = strays_do_harm(facts.findings, facts.trace) ? facts.threads(is_stray_writer) : 0;
  const Count writers = facts.threads([](ThreadFlags flags) { return (flags & record::illegal_write) != 0; });
  const std::string_view verb = writers == illegal ? "write" : writers == 0 ? "read" : "reach";
  const auto action = [&](ArrayNames array_names) {
    return fmt::format(
        "{}{} {}", verb, agreeing(illegal, verb == "reach" ? "es" : "s", ""),
        illegal_place(facts, writers == illegal ? record::Access::atomic : record::Access::none, array_names));
  };
  if (facts.threads([](ThreadFlags flags) { return is_illegal(flags) && !is_out_of_bounds(flags); }) > 0) {
    return {{counted(illegal, "thread") + " "}, {action(ArrayNames::given), Tone::illegal}};
  }
  const Count all = illegal + strays;
  const bool checked = checks_index(facts.trace) && facts.threads([](ThreadFlags flags) {
    return (is_illegal(flags) || is_stray_writer(flags)) && (flags & record::evaluated_condition) != 0;
  }) > 0;
  const std::string subject = counted(all, "out-of-bounds thread") + " " +
                              std::string(checked ? agreeing(all, "passes the check", "pass the check")
                                                  : agreeing(all, "runs unchecked", "run unchecked"));
  if (strays == 0) return {{subject + " and "}, {action(ArrayNames::given), Tone::illegal}};
  const std::string_view landing = strays_land_in_next_row(facts) ? "into the next row" : "into the wrong element";
  const std::string stray_action = fmt::format("{} {}", agreeing(strays, "writes", "write"), landing);
  if (illegal == 0) return {{subject + " and "}, {stray_action, Tone::illegal}};
  return {{subject + ": "},
          {fmt::format("{} {}, {} {}", grouped(illegal), action(ArrayNames::left_out), grouped(strays),
                       verb == "write" ? landing : stray_action),
           Tone::illegal}};
}

Sentence filtered_title(const Facts& facts) {
  const Count filtered = facts.threads(is_filtered);
  const bool all_outside =
      facts.threads([](ThreadFlags flags) { return is_filtered(flags) && !is_out_of_bounds(flags); }) == 0;
  const Phrase subject{counted(filtered, all_outside ? "out-of-bounds thread" : "thread"), Tone::filtered};
  const std::optional<Filter> filter = sole_filter(facts.trace);
  if (!filter) return {subject, {fmt::format(" {} no global memory", agreeing(filtered, "touches", "touch"))}};
  return {subject, {", filtered by " + condition_name(facts.trace.program->conditions[filter->condition])}};
}

std::string why_unwritten(const Facts& facts, Count elements) {
  const Launch& launch = *facts.trace.launch;
  for (int axis = launch.grid.rank; axis < launch.data.rank; ++axis) {
    if (launch.block.size[axis] < launch.data.size[axis])
      return fmt::format("the grid has no {} axis", axis_name(axis));
  }
  if (launch.threads() < launch.data.size.volume()) return "the grid has too few threads";
  if (facts.threads([](ThreadFlags flags) { return is_filtered(flags) && !is_out_of_bounds(flags); }) == elements)
    return fmt::format("{} filtered", agreeing(elements, "its thread is", "their threads are"));
  return fmt::format("no thread reaches {}", agreeing(elements, "it", "them"));
}

Sentence title_of(const Facts& facts) {
  const Launch& launch = *facts.trace.launch;
  const std::optional<std::size_t> main = facts.counts.main_array;
  const Count multi_written = main ? facts.counts.arrays[*main].multi_written.count : 0;
  const bool harmful_strays = facts.threads(is_stray_writer) > 0 && strays_do_harm(facts.findings, facts.trace);
  if ((has(facts.findings, FindingKind::illegal_access) && facts.threads(is_illegal) > 0) || harmful_strays)
    return illegal_access_title(facts);
  for (const Finding& finding : facts.findings) {
    if (qualifies_verdict(finding.kind))
      return {{finding.first_sentence(), finding.kind == FindingKind::other_sizes ? Tone::filtered : Tone::thread}};
    if (finding.severity == Severity::note) continue;
    if (finding.kind != FindingKind::uncovered || finding.array.empty())
      return {{finding.first_sentence(), finding.severity == Severity::error ? Tone::illegal : Tone::filtered}};
    return {{fmt::format("{} of {} {} never written", counted(finding.count, "element"), finding.array,
                         agreeing(finding.count, "is", "are")),
             Tone::unwritten},
            {": " + why_unwritten(facts, finding.count)}};
  }
  if (main && multi_written > 0 && !facts.report.race_check) {
    return {{fmt::format("{} of {} {} ", counted(multi_written, "element"), launch.arrays[*main].name,
                         agreeing(multi_written, "is", "are"))},
            {"written by several threads", Tone::illegal}};
  }
  if (Sentence traffic = facts.report.one_to_one ? Sentence() : traffic_sentence(facts.trace, facts.report.example);
      !traffic.empty())
    return traffic;
  if (const Count lines = facts.trace.summary->printf_calls; lines > 0 && !main) {
    const Count printers = facts.threads([](ThreadFlags flags) { return (flags & record::printed) != 0; });
    return {{counted(printers, "thread"), Tone::thread},
            {fmt::format(" {} {}{}", agreeing(printers, "prints", "print"), counted(lines, "line"),
                         printers > 1 ? ", in no promised order" : "")}};
  }
  if (facts.threads(is_filtered) > 0) return filtered_title(facts);
  const std::string threads = counted(launch.threads(), "thread");
  if (!launch.index.empty() && facts.threads(is_out_of_bounds) == 0 && launch.threads() == launch.data.size.volume()) {
    return {{"An exact fit", Tone::block},
            {fmt::format(": {} for {}, none out of bounds", threads, counted(launch.threads(), "element"))}};
  }
  return {{threads + " active, none filtered"}};
}

std::string consequence(const Facts& facts) {
  if (has(facts.findings, FindingKind::assumed_size) && !has(facts.findings, FindingKind::illegal_access))
    return "Threads go past the size that gridscope guessed, so it blocked them.";
  if (facts.threads(is_illegal) > 0)
    return fmt::format("gridscope blocked the illegal accesses; {}", blocked_access_warning);
  if (!facts.findings.empty() && facts.findings.front().severity == Severity::error) {
    const Finding& worst = facts.findings.front();
    if (worst.kind == FindingKind::race) return "The result depends on the order in which the threads happen to run.";
    return worst.cause;
  }
  if (!facts.counts.main_array) return "";
  const ArrayCounts& counts = facts.counts.arrays[*facts.counts.main_array];
  const std::string& name = facts.trace.launch->arrays[*facts.counts.main_array].name;
  if (counts.written.count == 0) return fmt::format("Nothing is written to {}.", name);
  if (counts.unwritten.count == 0 && counts.multi_written.count == 0) {
    return fmt::format("Every element of {} is written{}.", name,
                       counts.stored == counts.written.count ? " by exactly one thread" : "");
  }
  if (counts.stored == 0)
    return fmt::format("{} of the {} of {} are updated.", grouped(counts.written.count),
                       counted(counts.written.count + counts.unwritten.count, "element"), name);
  std::vector<std::string> parts;
  const Count once = counts.written.count - counts.multi_written.count;
  for (const auto& [count, writers] : {std::pair{once, "one writer"},
                                       {counts.multi_written.count, "several writers"},
                                       {counts.unwritten.count, "no writer"}}) {
    if (count > 0) parts.push_back(fmt::format("{} {} {}", grouped(count), agreeing(count, "has", "have"), writers));
  }
  return fmt::format("Of the elements of {}, {}.", name, listed(parts));
}

std::vector<Filter> conditions_met_by(const ThreadDetail& thread) {
  std::vector<Filter> met;
  for (const record::Event& event : thread.events) {
    if (event.kind == record::EventKind::condition) met.push_back({event.site, event.outcome});
  }
  return met;
}

}  // namespace

std::size_t filtering_decision(const Trace& trace, const ThreadDetail& thread) {
  const std::vector<Filter> met = conditions_met_by(thread);
  if (met.empty()) return 0;
  // The record counts a thread under its last condition. But if active threads get that result too, as with a later
  // `if (i == 0)`, an earlier result that only the filtered threads get is what stopped them.
  const std::uint64_t stopped = trace.summary->tallies[met.back().condition].stopped[met.back().result ? 1 : 0];
  const auto found = std::ranges::find_if(met.rbegin(), met.rend(), [&](const Filter& each) {
    return trace.summary->tallies[each.condition].evaluations[each.result ? 1 : 0] == stopped;
  });
  return found == met.rend() || !thread.complete() ? met.size() - 1 : met.rend() - found - 1;
}

std::optional<Filter> sole_filter(const Trace& trace) {
  std::optional<Filter> filter;
  for (std::size_t i = 0; i < trace.summary->tallies.size(); ++i) {
    for (const bool result : {false, true}) {
      if (trace.summary->tallies[i].stopped[result ? 1 : 0] == 0) continue;
      if (filter) return std::nullopt;
      filter = {i, result};
    }
  }
  for (const std::shared_ptr<const Detail>& detail : filter ? trace.details : decltype(trace.details)()) {
    for (const Count block : detail->blocks) {
      for (Count thread = block * detail->block_size; thread < (block + 1) * detail->block_size; ++thread) {
        const std::optional<ThreadDetail> own =
            is_filtered(trace.flags_of(thread)) ? trace.detail_of(thread) : std::nullopt;
        if (own && own->complete()) return conditions_met_by(*own).at(filtering_decision(trace, *own));
      }
    }
  }
  return filter;
}

bool strays_do_harm(const Findings& findings, const Trace& trace) {
  const bool is_tiled = trace.launch->has_shared_memory();
  return !is_tiled && (has(findings, FindingKind::race) || has(findings, FindingKind::illegal_access) ||
                       trace.program->conditions.empty());
}

Headline headline_of(const Trace& trace, const Report& report) {
  const Facts facts{trace, report.counts, report.findings, report};
  const std::string data =
      report.counts.main_array ? " for " + counted(trace.launch->data.size.volume(), "element") : "";
  const std::string detail = fmt::format("{}{}. {}", launch_arithmetic(*trace.launch), data, consequence(facts));
  Sentence title = title_of(facts);
  if (report.race_check && !report.race_check->complete)
    title.push_back({" (not checked for races or unset values)", Tone::filtered});
  return {std::move(title), std::string(trimmed(detail))};
}

}  // namespace gridscope
