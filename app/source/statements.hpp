// Where the source's statements and subscripts are. It goes by tokens alone, so it says nothing where it is unsure.
#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "kernels/record/record.hpp"

namespace gridscope {

/// Lines that make one step: a statement, or the head of an `if` or a loop, with whatever else shares them.
struct Lines {
  int first = 0;
  int last = 0;

  bool operator==(const Lines&) const = default;
};

/// By line, from 0. A line with nothing but braces or `else` has none.
std::vector<Lines> statements_of(std::string_view source);

/// The expressions such as `A[i + 1]` on these lines that make this kind of access to `array`, in the order of their
/// evaluation.
std::vector<std::string> subscripts_in(std::string_view source, const Lines& lines, std::string_view array,
                                       record::Access access);

/// Whether the `__constant__` of this name is declared with one. PTX leaves out one that is all zeros.
bool has_initialiser(std::string_view source, std::string_view name);

}  // namespace gridscope
