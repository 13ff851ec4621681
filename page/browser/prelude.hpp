#pragma once

// Every unit of the page's engine starts with this header, which makes Emscripten's libc++ more like libstdc++.

#include <version>

// The iterators of arrays and string views are then plain pointers.
#undef _LIBCPP_ABI_USE_WRAP_ITER_IN_STD_ARRAY
#undef _LIBCPP_ABI_USE_WRAP_ITER_IN_STD_STRING_VIEW

#include <cerrno>
#include <charconv>
#include <cstdlib>
#include <string>

namespace std {

/// A page has only the C locale, so `strtod` reads the same numbers.
inline from_chars_result from_chars(const char* first, const char* last, double& value) {
  const string text(first, last);
  char* end = nullptr;
  errno = 0;
  const double read = strtod(text.c_str(), &end);
  if (end == text.c_str() || text.find_first_of("+ \t\n") == 0 ||
      text.find_first_of("xX") < static_cast<size_t>(end - text.c_str()))
    return {first, errc::invalid_argument};
  if (errno == 0) value = read;
  return {first + (end - text.c_str()), errno == 0 ? errc() : errc::result_out_of_range};
}

}  // namespace std
