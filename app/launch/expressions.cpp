#include "app/launch/expressions.hpp"

#include <cmath>

#include "app/base/words.hpp"
#include "app/engine/cpu/cpu_engine.hpp"
#include "app/launch/arguments.hpp"
#include "app/scene/grid_formulas.hpp"
#include "app/scene/sizes.hpp"
#include "app/source/cpp_tokens.hpp"
#include "app/trace/limits.hpp"

namespace gridscope {
namespace {

/// Host C++ lets `ceil` and similar functions take an integer; in device code that is ambiguous. The two diagnostics
/// are division and remainder by a constant zero, which would otherwise be folded to nonsense.
constexpr std::string_view prelude = R"(
#pragma nv_diag_error 39, 179
namespace host {
__device__ double ceil(double x) { return ::ceil(x); }
__device__ double floor(double x) { return ::floor(x); }
__device__ double sqrt(double x) { return ::sqrt(x); }
__device__ double round(double x) { return x < 0 ? ceil(x - 0.5) : floor(x + 0.5); }
template <class A, class B> __device__ auto min(A a, B b) { return b < a ? b : a; }
template <class A, class B> __device__ auto max(A a, B b) { return a < b ? b : a; }
namespace std { using host::ceil, host::floor, host::sqrt, host::round, host::min, host::max; using ::size_t; }
__global__ void sizes(double* results_, int nx, int ny, int nz, dim3 block, dim3 gridDim) {
  const int n = nx * ny * nz, N = n, width = nx, height = ny, depth = nz, cols = nx, rows = ny;
  const dim3 blockDim = block;
)";

void require_expression(const std::string& text, Blame blame) {
  const std::string wrapped = "(" + text + ")";
  const std::vector<CppToken> tokens = cpp_tokens(wrapped);
  if (text.find_first_of(";{}#\"\\\n") != std::string::npos) throw Error(blame, "'{}' is not an expression.", text);
  if (closing_bracket(tokens, 0) != tokens.size() - 1) throw Error(blame, "The brackets in '{}' do not match.", text);
}

/// Returns the compiler's first error. It leaves out the place, which is in source that the user never wrote.
std::string first_complaint(const Error& error) {
  const auto* rejected = dynamic_cast<const CompileError*>(&error);
  if (rejected == nullptr) return error.what();
  const auto first = std::ranges::find_if(rejected->diagnostics, &Diagnostic::error);
  return first == rejected->diagnostics.end() ? error.what() : first->message;
}

std::vector<double> run_expressions(const std::vector<std::string>& expressions, const Scene& scene, Compiler& compiler,
                                    Blame blame, const Dim3& grid) {
  require_within_limits(scene.data);
  std::string source(prelude);
  std::vector<std::string> quoted;
  for (const std::string& expression : expressions) {
    require_expression(expression, blame);
    source += fmt::format("  results_[{}] = ({});\n", quoted.size(), expression);
    quoted.push_back("'" + with_block_values(expression, scene.block.size) + "'");
  }
  source += "}\n}\n";

  Scene one_thread{.data = scene.data};
  one_thread.array_sizes["results_"] = std::to_string(expressions.size());
  for (int axis = 0; axis < axes; ++axis) {
    one_thread.scalars[fmt::format("block.{}", axis_name(axis))] = std::to_string(scene.block.size[axis]);
    one_thread.scalars[fmt::format("gridDim.{}", axis_name(axis))] = std::to_string(grid[axis]);
  }
  Trace trace;
  try {
    trace.program = compiler.compile(source);
    Launch launch{.data = scene.data, .max_steps = default_max_steps};
    bind_arguments(*trace.program, one_thread, compiler, launch);
    trace.summary = std::make_shared<Summary>(CpuEngine().run(*trace.program, launch, {}).summary);
    trace.launch = std::make_shared<Launch>(std::move(launch));
  } catch (const Error& error) {
    throw Error(blame, "{} cannot be worked out: {}", listed(quoted, "or"), first_complaint(error));
  }
  if (trace.summary->faults[record::division_by_zero].threads > 0) {
    throw Error(blame, "{} divides by zero.", listed(quoted, "or"));
  }
  std::vector<double> values;
  for (Count i = 0; i < std::ssize(expressions); ++i) {
    values.push_back(std::bit_cast<double>(trace.final_bits(0, i)));
    if (!record::was_written(trace.mark_of(0, i)) || !std::isfinite(values.back())) {
      throw Error(blame, "{} has no finite value.", quoted[i]);
    }
  }
  return values;
}

}  // namespace

std::vector<Count> evaluate_sizes(const std::vector<std::string>& expressions, const Scene& scene, Compiler& compiler,
                                  Blame blame, const Dim3& grid) {
  std::vector<std::string> to_run;
  std::ranges::copy_if(expressions, std::back_inserter(to_run),
                       [](const std::string& text) { return !as_count(text); });
  const std::vector<double> results =
      to_run.empty() ? std::vector<double>() : run_expressions(to_run, scene, compiler, blame, grid);
  std::vector<Count> values;
  values.reserve(expressions.size());
  auto result = results.begin();
  for (const std::string& text : expressions) {
    const std::optional<Count> number = as_count(text);
    values.push_back(number ? *number : static_cast<Count>(std::clamp(*result++, -0x1p62, 0x1p62)));
  }
  return values;
}

}  // namespace gridscope
