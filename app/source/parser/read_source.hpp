#pragma once

#include <string>

#include "app/source/syntax.hpp"

namespace gridscope::parser {

/// The files of assets/include/, which stand in for CUDA's and the system's headers.
struct StandIns {
  std::string prelude;
  std::string c_library;
  std::string std;
  std::string cooperative_groups;
};

Syntax read_source(std::string text, const StandIns& stand_ins);

}  // namespace gridscope::parser
