#pragma once

#include <functional>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "app/analysis/counts.hpp"
#include "app/analysis/finding_kinds.hpp"
#include "app/analysis/order/race_check.hpp"
#include "app/scene/scene.hpp"
#include "app/trace/limits.hpp"
#include "app/trace/trace.hpp"

namespace gridscope {

/// A change edits the scene. Its title is the text of its button.
struct Change {
  std::string title;
  std::function<void(Scene&)> apply;
};

struct Finding {
  FindingKind kind = FindingKind::invalid_launch;
  Severity severity = type_of(kind).severity;
  /// The message's first sentence can stand alone.
  std::string message;
  /// The next three members do not apply if they are 0 or empty.
  int line = 0;
  std::string array;
  Count count = 0;
  /// The picture shows this thread or element as an example. `example` is a sentence with the thread's numbers.
  std::optional<Count> thread;
  std::optional<Count> element;
  std::string example;
  /// The likely cause is given only where the record supports one.
  std::string cause;
  /// Remedies are changes that may end the finding, the likeliest first. One becomes the fix only after it has been
  /// run: see app/pipeline/fixes.hpp.
  std::vector<Change> remedies;
  std::optional<Change> fix;
  /// A finding that asks about one of gridscope's guesses has these answers.
  std::vector<Change> answers;
  /// The mistake does no harm if the program throws the launch's results away.
  bool harms_only_results = false;

  std::string first_sentence() const;
};

using Findings = std::vector<Finding>;

bool has(const Findings& findings, FindingKind kind);
/// Says whether any finding is an error or a warning.
bool has_mistake(const Findings& findings);
/// Puts the finding ahead of all that are no more severe.
void add_finding(Findings& findings, Finding finding);
/// Returns the key under which `Guesses::doubts` knows a finding.
std::string subject_of(const Finding& finding);
/// Makes a mistake into the note `assumed-launch`, with a sentence that says why it may be none.
void doubt(Finding& finding, std::string_view reason);

inline constexpr std::string_view blocked_access_warning = "a real GPU may corrupt other data, crash, or seem to work.";

struct CheckInput {
  const Trace& trace;
  const Counts& counts;
  /// This is empty until the race check has run.
  const std::optional<RaceCheck>& race_check;

  const Launch& launch() const { return *trace.launch; }
  const Program& program() const { return *trace.program; }
};

/// Returns the findings of all checks, the most severe first, each with its cause.
Findings find_all(const CheckInput& input);

Finding invalid_launch(const Refusal& refusal);

/// Returns nothing unless the compiler warns of something that changes a result.
std::optional<Finding> finding_of(const Diagnostic& warning);

/// Returns how many of the threads that leave an array would be right if it were longer than gridscope guessed.
Count excused_by_guess(const CheckInput& input, const Array& array);

// Each check has a file in checks/.
void check_illegal_access(const CheckInput& input, Findings& findings);
void check_faults(const CheckInput& input, Findings& findings);
void check_uncovered(const CheckInput& input, Findings& findings);
void check_races(const CheckInput& input, Findings& findings);
void check_uninitialized_reads(const CheckInput& input, Findings& findings);
void check_masks(const CheckInput& input, Findings& findings);
void check_gap_access(const CheckInput& input, Findings& findings);
void check_compiler_warnings(const CheckInput& input, Findings& findings);
void check_barrier_divergence(const CheckInput& input, Findings& findings);
void check_assumed_sizes(const CheckInput& input, Findings& findings);
void check_idle_blocks(const CheckInput& input, Findings& findings);
void check_unread(const CheckInput& input, Findings& findings);

}  // namespace gridscope
