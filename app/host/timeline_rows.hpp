#pragma once

#include "app/figure/pages/timeline.hpp"
#include "app/host/program_run.hpp"

namespace gridscope {

/// Returns a row for each step. Once there is a `run`, the rows have its findings, and one more says how it ended.
/// Lines in `main_file` go by their number alone.
std::vector<TimelineRow> timeline_rows(const std::vector<Step>& steps, const ProgramRun* run,
                                       const std::filesystem::path& main_file);

}  // namespace gridscope
