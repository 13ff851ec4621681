#pragma once

// These types hold the output of a kernel's calls of printf.

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include "app/base/dim3.hpp"

namespace gridscope {

/// A summary keeps at most this many calls.
inline constexpr Count max_printed = 65'536;
/// The text of one call is cut after this many bytes, and then ends in `cut_mark`.
inline constexpr Count max_printed_bytes = 1024;
inline constexpr std::string_view cut_mark = "...\n";

/// A printed line is the output of one call.
struct PrintedLine {
  Count thread;
  /// This is the call's line in the user's source.
  int line;
  /// The text is formatted, and includes its newline if it has one.
  std::string text;
  bool operator==(const PrintedLine&) const = default;
};

/// This is a call as an engine records it: see kernels/record/print.hpp.
struct PrintCall {
  std::uint64_t order;
  int line;
  std::string message;
};

/// Sorts the calls, and drops all but the first `max_printed`.
void keep_first(std::vector<PrintCall>& calls);
/// Returns the first `max_printed` calls, formatted by CUDA's rules.
std::vector<PrintedLine> printed_lines(std::vector<PrintCall> calls);
/// Returns a sentence about the calls that were not kept. It is empty if all were.
std::string lost_calls_text(Count calls, const std::vector<PrintedLine>& kept);

}  // namespace gridscope
