#pragma once

#include <condition_variable>
#include <functional>
#include <map>
#include <mutex>
#include <optional>
#include <thread>

#include "app/compile/program_cache.hpp"
#include "app/scene/grid_formulas.hpp"

namespace gridscope {

using FormulaGrids = std::map<GridFormula, Shape>;

/// Works ahead on a thread of its own, so that the user's next click is instant. It works out the grid that each
/// formula would give, and compiles the kernels for the other numbers of axes.
class LookAhead {
 public:
  LookAhead(ProgramCache& programs, std::function<void()> on_news);

  void look_from(const Scene& scene);
  /// Returns the grids for the last scene. There are none until they are known.
  FormulaGrids formula_grids() const;

 private:
  void work(const std::stop_token& quit);

  ProgramCache& programs_;
  std::function<void()> on_news_;
  mutable std::mutex mutex_;
  std::condition_variable_any wake_;
  std::optional<Scene> next_;
  FormulaGrids grids_;
  std::jthread thread_;
};

}  // namespace gridscope
