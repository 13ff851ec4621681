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

/// Does, on a thread of its own, what makes the user's next click instant: it works out the grid that each formula
/// would give, and compiles the kernels that the switches of axes bring.
class LookAhead {
 public:
  LookAhead(ProgramCache& programs, std::function<void()> on_news);

  void look_from(const Scene& scene);
  /// For the last scene; empty until they are known.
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
