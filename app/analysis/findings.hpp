#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include "app/analysis/counts.hpp"
#include "app/trace/limits.hpp"

namespace gridscope {

enum class Severity : std::uint8_t { error, warning, note };
std::string_view name_of(Severity severity);

struct Finding {
  /// As in docs/commands.md: `illegal-access`.
  std::string_view kind;
  Severity severity;
  std::string message;
  /// These do not apply where they are 0 or empty.
  int line = 0;
  std::string array;
  Count count = 0;
  std::string_view unit;
};

using Findings = std::vector<Finding>;

inline constexpr std::string_view blocked_access_warning = "a real GPU may corrupt other data, crash, or seem to work.";

/// The kinds of finding that no check looks for.
inline constexpr std::array<std::string_view, 5> kinds_not_checked = {"race", "uninitialized-read",
                                                                      "barrier-divergence", "unread", "assumed-size"};

/// From all checks, the most severe first.
Findings find_all(const Trace& trace, const Counts& counts);
Finding invalid_launch(const Refusal& refusal);

// The checks, one in each file of checks/.
void check_illegal_access(const Trace& trace, const Counts& counts, Findings& findings);
void check_faults(const Trace& trace, const Counts& counts, Findings& findings);
void check_uncovered(const Trace& trace, const Counts& counts, Findings& findings);
void check_idle_blocks(const Trace& trace, const Counts& counts, Findings& findings);

}  // namespace gridscope
