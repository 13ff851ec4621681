#include "app/pipeline/look_ahead.hpp"

#include <utility>

#include "app/launch/plan.hpp"
#include "app/launch/stoppable_compiler.hpp"
#include "app/scene/files/lessons.hpp"

namespace gridscope {
namespace {

/// Errors are ignored, as nobody has asked for this work yet. Whoever asks later gets the error then.
void attempt(const auto& work) {
  try {
    work();
  } catch (const std::exception&) {  // NOLINT(bugprone-empty-catch)
  }
}

FormulaGrids grids_for(Scene scene, Compiler& programs) {
  FormulaGrids grids;
  if (!formulas_apply(scene)) return grids;
  for (const GridFormula formula : grid_formulas) {
    scene.grid = grid_by(formula, scene);
    attempt([&] { grids.emplace(formula, evaluate_grid(scene, programs)); });
  }
  return grids;
}

void compile_lessons(Compiler& programs, const std::stop_token& quit) {
  for (const std::string_view name : {"vector", "image", "volume", "flat"}) {
    for (const bool guarded : {true, false}) {
      if (quit.stop_requested()) return;
      attempt([&] {
        Scene lesson = load_lesson(name);
        lesson.guarded = guarded;
        programs.compile(source_to_run(lesson, programs), lesson.kernel);
      });
    }
  }
}

}  // namespace

LookAhead::LookAhead(ProgramCache& programs, std::function<void()> on_news)
    : programs_(programs), on_news_(std::move(on_news)), thread_([this](const std::stop_token& quit) { work(quit); }) {}

void LookAhead::look_from(const Scene& scene) {
  const std::scoped_lock lock(mutex_);
  next_ = scene;
  grids_.clear();
  wake_.notify_one();
}

FormulaGrids LookAhead::formula_grids() const {
  const std::scoped_lock lock(mutex_);
  return grids_;
}

void LookAhead::work(const std::stop_token& quit) {
  // A newer scene stops nothing, as it mostly needs the same compiled formulas.
  StoppableCompiler compiler(programs_, quit);
  std::unique_lock lock(mutex_);
  for (bool first = true; wake_.wait(lock, quit, [&] { return next_.has_value(); }) && !quit.stop_requested();
       first = false) {
    const Scene scene = std::exchange(next_, std::nullopt).value_or(Scene());
    lock.unlock();
    FormulaGrids grids = grids_for(scene, compiler);
    lock.lock();
    if (!next_) grids_ = std::move(grids);
    lock.unlock();
    on_news_();
    if (first) compile_lessons(compiler, quit);
    lock.lock();
  }
}

}  // namespace gridscope
