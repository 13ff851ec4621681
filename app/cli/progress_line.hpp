#pragma once

#include <thread>

#include "app/base/progress.hpp"

namespace gridscope {

/// While this object lives, a long task shows on one line of stderr, if that is a terminal. The line is wiped
/// afterwards.
class ProgressLine {
 public:
  explicit ProgressLine(const Progress& progress);

 private:
  std::jthread thread_;
};

}  // namespace gridscope
