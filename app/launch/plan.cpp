#include "app/launch/plan.hpp"

#include <cmath>

#include "app/launch/arguments.hpp"
#include "app/launch/assumptions.hpp"
#include "app/launch/captured.hpp"
#include "app/launch/exercise/attempt_plan.hpp"
#include "app/launch/expressions.hpp"
#include "app/launch/guess/index_variables.hpp"
#include "app/launch/guess/open_sizes.hpp"
#include "app/launch/own_data.hpp"
#include "app/launch/stoppable_compiler.hpp"
#include "app/source/statement_edits.hpp"

namespace gridscope {
namespace {

/// Rounds up the open axes of a grid whose blocks are numbered off along a vector, keeping it near a square or a cube.
void cover_vector(const Scene& scene, std::vector<int> open, Dim3& grid) {
  Count blocks = ceil_div(scene.data.size.x, std::max<Count>(scene.block.size.volume(), 1));
  for (int axis = 0; axis < axes; ++axis) blocks = ceil_div(blocks, std::max<Count>(grid[axis], 1));
  for (; !open.empty(); open.erase(open.begin())) {
    const double root = std::pow(static_cast<double>(blocks), 1.0 / static_cast<double>(open.size()));
    grid[open.front()] = open.size() == 1 ? blocks : static_cast<Count>(std::ceil(root - 1e-9));
    blocks = ceil_div(blocks, std::max<Count>(grid[open.front()], 1));
  }
}

/// Without the program's own launch, a source that asks for more shared memory anywhere is taken to ask for enough.
Count shared_limit_of(const Scene& scene, const Program& program) {
  if (scene.capture) return scene.capture->shared_limit;
  const Syntax& syntax = *program.syntax;
  const bool asks = syntax.has_token(syntax.whole(), "cudaFuncAttributeMaxDynamicSharedMemorySize");
  return asks ? max_opt_in_shared_bytes : max_shared_bytes;
}

}  // namespace

Shape evaluate_grid(const Scene& scene, Compiler& compiler) {
  std::vector<std::string> expressions;
  std::vector<int> open;
  for (int axis = 0; axis < scene.grid.rank; ++axis) {
    const std::string& expression = scene.grid.expressions[axis];
    if (expression.empty()) open.push_back(axis);
    expressions.push_back(expression.empty() ? "1" : expression);
  }
  const std::vector<Count> values = evaluate_sizes(expressions, scene, compiler, Blame::grid);
  Shape grid{.rank = scene.grid.rank};
  for (int axis = 0; axis < grid.rank; ++axis) grid.size[axis] = values[axis];
  if (scene.data.rank == 1) {
    cover_vector(scene, open, grid.size);
  } else {
    for (const int axis : open)
      grid.size[axis] = ceil_div(scene.data.size[axis], std::max<Count>(scene.block.size[axis], 1));
  }
  return grid;
}

std::string source_to_run(const Scene& scene, Compiler& compiler, const std::stop_token& stop) {
  std::optional<std::string> source =
      scene.guarded ? scene.source : without_check(*compiler.parse(scene.source, stop), scene.guard);
  if (!source) throw Error("This kernel has no boundary check that can be switched off.");
  return std::move(*source);
}

Scene as_edited(Scene scene, Compiler& compiler, const std::stop_token& stop, std::vector<std::string>* kernels) {
  const std::string source = source_to_run(scene, compiler, stop);
  std::shared_ptr<const Program> program;
  try {
    program = compiler.compile(source, scene.kernel, stop);
  } catch (const NoSuchKernel& error) {
    if (kernels != nullptr) *kernels = error.kernels;
    scene.kernel = (scene.exercise ? kernels_for_exercise(scene, compiler, stop) : error.kernels).front();
    program = compiler.compile(source, scene.kernel, stop);
  }
  if (kernels != nullptr) *kernels = program->kernels;
  return without_stale_choices(std::move(scene), *program);
}

Plan plan_launch(const Scene& asked, Compiler& compiler, const std::stop_token& stop) {
  const std::string kernel =
      asked.exercise && asked.kernel.empty() ? kernels_for_exercise(asked, compiler, stop).front() : asked.kernel;
  return plan_launch(compiler.compile(source_to_run(asked, compiler, stop), kernel, stop), asked, compiler, stop);
}

bool Plan::is_captured() const { return capture_in_force(scene, *program) != nullptr; }

bool Plan::is_assumed() const {
  if (is_captured() || scene.exercise || !scene.lesson.empty()) return false;
  const auto is_guess = [](const Assumption& each) { return !each.chosen && each.kind != Assumption::Kind::index; };
  return scene.is_assumed() || (!refusal && std::ranges::any_of(assumptions_of(*this), is_guess));
}

Plan plan_launch(std::shared_ptr<const Program> program, const Scene& asked, Compiler& compiler,
                 const std::stop_token& stop) {
  if (asked.exercise) return plan_attempt(program, asked, compiler, stop);
  StoppableCompiler stoppable(compiler, stop);
  Plan plan{.program = std::move(program)};
  const Scene& scene = plan.scene =
      with_sizes_chosen(sized_by_own_data(asked, *plan.program), *plan.program, stoppable);
  plan.refusal = refusal_of_block(scene.block);
  const Count one_for_each =
      saturating_product(scene.block.size.volume(), dynamic_shared_element(*plan.program).value_or(0));
  Launch launch{.block = scene.block,
                .data = scene.data,
                .shared_bytes = scene.shared_bytes.value_or(one_for_each),
                .shared_limit = shared_limit_of(scene, *plan.program),
                .max_steps = scene.max_steps,
                .trusts_bounded_loops = scene.max_steps == default_max_steps && !scene.is_assumed(),
                .assumed = scene.is_assumed()};
  try {
    launch.grid = evaluate_grid(scene, stoppable);
  } catch (const Error&) {
    // A block of 0 makes the usual formulas divide by zero, and is the better thing to report.
    if (!plan.refusal) throw;
  }
  plan.refusal = refusal_of(plan.program->code, launch);
  if (!plan.refusal) {
    require_within_limits(scene.data);
    choose_index(*plan.program, scene.index, launch);
    bind_arguments(*plan.program, scene, stoppable, launch);
    require_within_limits(launch);
    if (scene.is_assumed() || (!scene.guesses.data && !scene.guesses.block)) {
      launch.doubts = scene.guesses.doubts;
      launch.remarks = scene.guesses.remarks;
    }
  }
  plan.launch = std::make_shared<const Launch>(std::move(launch));
  return plan;
}

}  // namespace gridscope
