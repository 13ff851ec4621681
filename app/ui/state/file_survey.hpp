#pragma once

// These functions look at a source file that has been opened. They are slow, and they run no host code.

#include "app/compile/program_cache.hpp"
#include "app/pipeline/runner.hpp"

namespace gridscope::ui {

struct FileSurvey {
  bool has_main = false;
  /// These two are set only for a file with a `main`.
  std::optional<std::string> why_not_confinable;
  bool lacks_toolchain = false;
};

FileSurvey survey_of(const std::string& source, ProgramCache& programs, const std::stop_token& stop);

/// Tries the kernels of a source that has several. Returns the first with an error, unless that is the first of all.
std::optional<std::string> later_kernel_with_error(Scene scene, ProgramCache& programs, const SharedBudget& budget,
                                                   const std::stop_token& stop);

}  // namespace gridscope::ui
