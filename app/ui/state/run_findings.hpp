#pragma once

#include "app/figure/figure_data.hpp"
#include "app/host/program_run.hpp"

namespace gridscope::ui {

/// `alone` shows a program's launch, run again by itself. Returns it with the findings that the program's run gave it.
/// Only that run knows what other launches cover, and how the memory was allocated.
FigureData with_findings_of(const LaunchGroup& launch, FigureData alone);

}  // namespace gridscope::ui
