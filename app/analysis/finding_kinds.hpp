#pragma once

// Each kind of finding has a row here. docs/findings.md and docs/programs.md describe them.

#include <algorithm>
#include <array>
#include <cstdint>
#include <string_view>

namespace gridscope {

enum class Severity : std::uint8_t { error, warning, note };

constexpr std::string_view name_of(Severity severity) {
  return severity == Severity::error ? "error" : severity == Severity::warning ? "warning" : "note";
}

enum class FindingKind : std::uint8_t {
  invalid_launch,
  illegal_access,
  race,
  uninitialized_read,
  bad_mask,
  misaligned,
  bad_pointer,
  division_by_zero,
  assertion,
  step_limit,
  uncovered,
  barrier_divergence,
  assumed_size,
  assumed_launch,
  other_sizes,
  idle_blocks,
  printf_limit,
  unread,
  bad_copy,
  bad_free,
  unchecked_error,
  unflushed_printf,
  missing_sync,
  leak,
  failed_call,
  memset_value,
  compiler_warning,
};

struct FindingType {
  FindingKind kind;
  /// Reports and scripts know the kind by this name.
  std::string_view name;
  /// A check may lower this for a case that does less harm.
  Severity severity;
  /// A finding's count is in this unit.
  std::string_view unit;
};

inline constexpr auto finding_types = std::to_array<FindingType>({
    {FindingKind::invalid_launch, "invalid-launch", Severity::error},
    {FindingKind::illegal_access, "illegal-access", Severity::error, "threads"},
    {FindingKind::race, "race", Severity::error, "elements"},
    {FindingKind::uninitialized_read, "uninitialized-read", Severity::error, "threads"},
    {FindingKind::bad_mask, "bad-mask", Severity::error, "threads"},
    {FindingKind::misaligned, "misaligned", Severity::error, "threads"},
    {FindingKind::bad_pointer, "bad-pointer", Severity::error, "threads"},
    {FindingKind::division_by_zero, "division-by-zero", Severity::error, "threads"},
    {FindingKind::assertion, "assertion", Severity::error, "threads"},
    {FindingKind::step_limit, "step-limit", Severity::error, "threads"},
    {FindingKind::uncovered, "uncovered", Severity::warning, "elements"},
    {FindingKind::barrier_divergence, "barrier-divergence", Severity::warning, "blocks"},
    {FindingKind::assumed_size, "assumed-size", Severity::note, "threads"},
    {FindingKind::assumed_launch, "assumed-launch", Severity::note},
    {FindingKind::other_sizes, "other-sizes", Severity::note},
    {FindingKind::idle_blocks, "idle-blocks", Severity::note, "blocks"},
    {FindingKind::printf_limit, "printf-limit", Severity::note},
    {FindingKind::unread, "unread", Severity::note, "elements"},
    {FindingKind::bad_copy, "bad-copy", Severity::error},
    {FindingKind::bad_free, "bad-free", Severity::error},
    {FindingKind::unchecked_error, "unchecked-error", Severity::warning},
    {FindingKind::unflushed_printf, "unflushed-printf", Severity::warning},
    {FindingKind::missing_sync, "missing-sync", Severity::error},
    {FindingKind::leak, "leak", Severity::warning},
    {FindingKind::failed_call, "failed-call", Severity::warning},
    {FindingKind::memset_value, "memset-value", Severity::warning},
    {FindingKind::compiler_warning, "compiler-warning", Severity::warning},
});

constexpr const FindingType& type_of(FindingKind kind) { return finding_types[static_cast<std::size_t>(kind)]; }
static_assert(std::ranges::all_of(finding_types, [](const FindingType& row) { return &type_of(row.kind) == &row; }));

constexpr std::string_view name_of(FindingKind kind) { return type_of(kind).name; }
/// fmt prints a kind by its name.
constexpr std::string_view format_as(FindingKind kind) { return name_of(kind); }

/// A note of these kinds qualifies the verdict, so it gets the headline if nothing worse does.
constexpr bool qualifies_verdict(FindingKind kind) {
  return kind == FindingKind::assumed_size || kind == FindingKind::assumed_launch || kind == FindingKind::other_sizes;
}

/// Only the race check can find these kinds.
inline constexpr std::array race_check_kinds = {FindingKind::race, FindingKind::uninitialized_read,
                                                FindingKind::barrier_divergence, FindingKind::bad_mask};

}  // namespace gridscope
