#pragma once

#include <functional>
#include <memory>
#include <mutex>
#include <thread>
#include <vector>

#include "app/compile/program_cache.hpp"
#include "app/engine/memory_budget.hpp"
#include "app/figure/figure_data.hpp"

namespace gridscope {

/// Neither member is set until the scene has been run.
struct Preview {
  std::shared_ptr<const FigureData> figure_data;
  std::string problem;
};

/// Runs scenes one after another on the CPU engine, on a thread of its own, for as long as it lives.
class Previews {
 public:
  Previews(std::vector<Scene> scenes, ProgramCache& programs, std::function<void()> on_news,
           const SharedBudget& budget = {});

  Preview at(std::size_t number) const;
  bool done() const;

 private:
  mutable std::mutex mutex_;
  std::size_t count_;
  std::vector<Preview> previews_;
  std::jthread thread_;
};

}  // namespace gridscope
