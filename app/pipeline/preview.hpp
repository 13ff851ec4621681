#pragma once

#include <memory>

#include "app/compile/program_cache.hpp"
#include "app/engine/memory_budget.hpp"
#include "app/figure/figure_data.hpp"

namespace gridscope {

/// A preview has either a picture or a problem.
struct Preview {
  std::shared_ptr<const FigureData> figure_data;
  std::string problem;
};

/// Runs the scene on the CPU engine, unless its launch is large. The picture has all that `view` needs.
Preview preview_of(const Scene& scene, ProgramCache& programs, const SharedBudget& budget, const std::stop_token& stop,
                   const View& view = {});

}  // namespace gridscope
