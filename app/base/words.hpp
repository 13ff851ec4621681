#pragma once

// These functions write numbers and text as they stand in a sentence.

#include <fmt/format.h>

#include <string>
#include <string_view>
#include <vector>

#include "app/base/dim3.hpp"

namespace gridscope {

/// Returns text such as "1,024".
std::string grouped(Count number);
/// Returns text such as "1 thread" or "1,024 threads".
std::string counted(Count number, std::string_view noun);
/// Returns `one` for a count of 1, and otherwise `many`: "is" or "are".
std::string_view agreeing(Count number, std::string_view one, std::string_view many);
/// Returns text such as "16 × 16".
std::string product_text(const Dim3& size, int rank);
/// Returns text such as "3" or "(3, 2)".
std::string position_text(const Dim3& position, int rank);
/// Returns text such as "3,2".
std::string compact(const Dim3& position, int rank);
/// Returns "A", "A and B", or "A, B and C".
std::string listed(const std::vector<std::string>& items, std::string_view last_word = "and");

bool is_any_of(std::string_view text, std::initializer_list<std::string_view> choices);
std::string_view trimmed(std::string_view text);
std::vector<std::string_view> lines_of(std::string_view text);
/// These two functions change only ASCII letters. Opening a window sets the C library's locale, and in a Turkish one
/// `I` is not the capital of `i`.
std::string lower_case(std::string_view text);
std::string capitalised(std::string text);
/// Returns what a program printed, as one line of plain text.
std::string on_one_line(std::string_view printed);

/// Returns text such as "12.5%". Only a share of 0 is "0%", and only a share of 1 is "100%".
std::string percent(double share);
/// Returns text such as "4,000 bytes" or "17.2 GB".
std::string bytes_text(Count bytes);

}  // namespace gridscope
