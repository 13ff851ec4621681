#pragma once

// Numbers and text as they stand in a sentence.

#include <fmt/format.h>

#include <string>
#include <string_view>
#include <vector>

#include "app/base/dim3.hpp"

namespace gridscope {

/// "1,024"
std::string grouped(Count number);
/// "1 thread", "1,024 threads"
std::string counted(Count number, std::string_view noun);
/// `one` for a count of 1, else `many`: "is" or "are".
std::string_view agreeing(Count number, std::string_view one, std::string_view many);
/// "16 × 16"
std::string product_text(const Dim3& size, int rank);
/// "3" or "(3, 2)"
std::string position_text(const Dim3& position, int rank);
/// "3,2"
std::string compact(const Dim3& position, int rank);
/// "A", "A and B", "A, B and C"
std::string listed(const std::vector<std::string>& items, std::string_view last_word = "and");

bool is_any_of(std::string_view text, std::initializer_list<std::string_view> choices);
std::string_view trimmed(std::string_view text);
std::vector<std::string_view> lines_of(std::string_view text);
/// These two change ASCII alone. Opening a window sets the C locale, and in a Turkish one `I` and `i` are no pair.
std::string lower_case(std::string_view text);
std::string capitalised(std::string text);
/// What a program printed, as one line of plain text.
std::string on_one_line(std::string_view printed);

/// "12.5%", "100%". Only none is 0% and only all is 100%.
std::string percent(double share);
/// "4,000 bytes", "17.2 GB"
std::string bytes_text(Count bytes);

}  // namespace gridscope
