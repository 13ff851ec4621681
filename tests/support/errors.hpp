#pragma once

#include <string>

#include "app/base/error.hpp"

namespace gridscope::testing {

/// The sentence that `action` throws; empty if it throws none.
std::string complaint_of(const auto& action) {
  try {
    action();
  } catch (const Error& error) {
    return error.what();
  }
  return "";
}

}  // namespace gridscope::testing
