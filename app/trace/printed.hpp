#pragma once

// What a kernel's calls of printf came to.

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include "app/base/dim3.hpp"

namespace gridscope {

/// The most calls that a summary keeps.
inline constexpr Count max_printed = 65'536;
/// The text of one call is cut after this many bytes, and then ends in `cut_mark`.
inline constexpr Count max_printed_bytes = 1024;
inline constexpr std::string_view cut_mark = "...\n";

/// One call.
struct PrintedLine {
  Count thread;
  /// In the user's source.
  int line;
  /// As formatted, with its newline if it has one.
  std::string text;
  bool operator==(const PrintedLine&) const = default;
};

/// A call as an engine takes it down; see kernels/record/print.hpp.
struct PrintCall {
  std::uint64_t order;
  int line;
  std::string message;
};

/// Sorts the calls, and drops all but the first `max_printed`.
void keep_first(std::vector<PrintCall>& calls);
/// The first `max_printed` calls, formatted by CUDA's rules.
std::vector<PrintedLine> printed_lines(std::vector<PrintCall> calls);
/// The sentence for calls past those; empty if there were none.
std::string lost_calls_text(Count calls, const std::vector<PrintedLine>& kept);

}  // namespace gridscope
