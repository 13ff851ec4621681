#include <gmock/gmock.h>

#include "app/analysis/array_values.hpp"
#include "app/compile/program_cache.hpp"
#include "app/marking/mark.hpp"
#include "app/pipeline/handout.hpp"
#include "app/scene/files/lessons.hpp"
#include "app/scene/files/scene_file.hpp"

namespace gridscope::testing {
namespace {

/// A task is worked out here from its words, with plain loops over the inputs. Outside an array the value is 0.
struct TaskInputs {
  std::vector<std::vector<double>> arrays;
  Count w;
  Count h;
  Count d;

  double operator()(std::size_t array, Count i) const {
    return i >= 0 && i < std::ssize(arrays[array]) ? arrays[array][i] : 0;
  }
  bool has(Count x, Count y) const { return x >= 0 && x < w && y >= 0 && y < h; }
  double pixel(Count x, Count y) const { return has(x, y) ? (*this)(0, y * w + x) : 0; }
};
using In = const TaskInputs&;

double sum_over(Count count, const std::function<double(Count)>& term) {
  double sum = 0;
  for (Count i = 0; i < count; ++i) sum += term(i);
  return sum;
}

double product_element(In in, Count i) {
  const Count k = std::ssize(in.arrays[0]) / in.h;
  return sum_over(k, [&](Count j) { return in(0, i / in.w * k + j) * in(1, j * in.w + i % in.w); });
}

struct ShippedTask {
  std::string name;
  /// This returns element `i` of the last array that the kernel writes.
  std::function<double(In, Count i)> element;
  /// Each wrong answer is the reference with one text replaced.
  std::vector<std::pair<std::string, std::string>> wrong_answers;
};

std::vector<ShippedTask> first_tasks() {
  return {
      {"vector-add",
       [](In in, Count i) { return in(0, i) + in(1, i); },
       {{"i < n", "i <= n"}, {"c[i] =", "c[i] +="}, {"blockIdx.x * blockDim.x + ", ""}}},
      {"saxpy", [](In in, Count i) { return 2.5 * in(0, i) + in(1, i); }, {{"a * ", ""}, {" + y[i]", ""}}},
      {"relu",
       [](In in, Count i) { return std::max(in(0, i), 0.0); },
       {{"(i < n)", "(i < n && in[i] > 0)"}, {"fmaxf(in[i], 0.0f)", "fabsf(in[i])"}}},
      {"reverse",
       [](In in, Count i) { return in(0, in.w - 1 - i); },
       {{"n / 2", "n"}, {"a[i] = a[n - 1 - i]", "a[i] = a[n - i]"}}},
      {"pair-sums",
       [](In in, Count i) { return in(0, 2 * i) + in(0, 2 * i + 1); },
       {{"if (2 * i + 1 < n) ", ""}, {"(2 * i < n)", "(i < n / 2)"}}},
      {"own-launch",
       [](In in, Count i) { return 2 * in(0, i); },
       {{"(n + 31) / 32", "n / 32"}, {"(n + 31) / 32, 32", "1, n"}, {"(n + 31) / 32", "32"}}},
      {"grid-stride",
       [](In in, Count i) { return in(0, i) * in(0, i); },
       {{"gridDim.x * ", ""}, {"for (; i < n; i += gridDim.x * blockDim.x)", "if (i < n)"}}},
      {"matrix-add",
       [](In in, Count i) { return in(0, i) + in(1, i); },
       {{"y * width", "y * height"}, {"x < width && y < height", "x < height && y < width"}}},
      {"outer-sum",
       [](In in, Count i) { return in(0, i % in.w) + in(1, i / in.w); },
       {{"column[y]", "column[x]"}, {"&&", "||"}}},
      {"own-launch-2d",
       [](In in, Count i) { return 255 - in(0, i); },
       {{"(height + 3)", "(width + 3)"}, {"(width + 7) / 8", "width / 8"}}},
      {"rgb-to-grey",
       [](In in, Count i) { return std::floor((in(0, 3 * i) + 2 * in(0, 3 * i + 1) + in(0, 3 * i + 2)) / 4); },
       {{"rgb[3 * i]", "rgb[i]"}, {"(r + 2 * g + b)", "(unsigned char)(r + 2 * g + b)"}}},
      {"flip-volume",
       [](In in, Count i) { return in(0, (in.d - 1 - i / (in.w * in.h)) * in.w * in.h + i % (in.w * in.h)); },
       {{"(z * ny + y)", "(z * nx + y)"}, {"nz - 1 - z", "z"}}},
      {"box-blur",
       [](In in, Count i) {
         const auto x = [&](Count j) { return i % in.w + j % 3 - 1; };
         const auto y = [&](Count j) { return i / in.w + j / 3 - 1; };
         return sum_over(9, [&](Count j) { return in.pixel(x(j), y(j)); }) /
                sum_over(9, [&](Count j) { return in.has(x(j), y(j)); });
       },
       {{"sum / count", "sum / 9"}, {"u >= 0", "v * width + u >= 0"}}},
  };
}

std::vector<ShippedTask> later_tasks() {
  return {
      {"matrix-vector",
       [](In in, Count i) { return sum_over(in.w, [&](Count j) { return in(0, i * in.w + j) * in(1, j); }); },
       {{"blockIdx.x * blockDim.x + ", ""}, {"sum = 0", "sum"}}},
      {"matrix-multiply", product_element, {{"y * k", "y * n"}, {"j < k", "j < n"}}},
      {"column-sums",
       [](In in, Count i) { return sum_over(in.h, [&](Count y) { return in.pixel(i, y); }); },
       {{"x += blockDim.x", "x += 64"}, {"y * width", "y * height"}}},
      {"even-warps",
       [](In in, Count i) { return i % 2 == 0 ? 2 * in(0, i) : in(0, i) + 1; },
       {{"start + 2 * t]", "2 * t]"}, {"+ 1] += 1", "+ 1] *= 2"}}},
      {"shared-stencil",
       [](In in, Count i) { return in(0, i - 1) + in(0, i) + in(0, i + 1); },
       {{"__syncthreads();", ""}, {"s[t] + s[t + 1]", "(i ? in[i - 1] : 0) + s[t + 1]"}}},
      {"count-values",
       [](In in, Count i) { return static_cast<double>(std::ranges::count(in.arrays[0], i)); },
       {{"atomicAdd(&bins[values[i]], 1)", "++bins[values[i]]"}, {", 1)", ", values[i])"}}},
      {"dot-product",
       [](In in, Count) { return sum_over(in.w, [&](Count j) { return in(0, j) * in(1, j); }); },
       {{"atomicAdd(result, sum)", "*result += sum"},
        {"s[t] = i < n ? a[i] * b[i] : 0", "if (i < n) s[t] = a[i] * b[i]"}}},
      {"block-sums",
       [](In in, Count i) { return sum_over(128, [&](Count j) { return in(0, 128 * i + j); }); },
       {{"__syncthreads();", ""},
        {"if (t < half) s[t] += s[t + half]", "if (t % (128 / half) == 0) s[t] += s[t + 64 / half]"}}},
      {"warp-maximum",
       [](In in, Count i) {
         return *std::max_element(in.arrays[0].begin() + 32 * i, in.arrays[0].begin() + std::min(32 * i + 32, in.w));
       },
       {{"INT_MIN", "0"}, {"0xffffffff", "0xffff"}}},
      {"tiled-transpose",
       [](In in, Count i) { return in.pixel(i / in.h, i % in.h); },
       {{"[33]", "[32]"}, {"tile[tx][ty]", "tile[ty][tx]"}}},
      {"tiled-product",
       product_element,
       {{"bs[j][tx];\n    __syncthreads();", "bs[j][tx];"}, {"y < m && p + tx < k", "y < m"}}},
      {"tiled-filter",
       [](In in, Count i) {
         constexpr std::array<double, 9> weights = {1, -2, 3, 4, 5, -6, 7, 8, 9};
         return sum_over(9, [&](Count j) { return weights[j] * in.pixel(i % in.w + j % 3 - 1, i / in.w + j / 3 - 1); });
       },
       {{"F[j][i]", "F[i][j]"}, {"c += T * T", "c += 1000"}}},
      {"prefix-sum",
       [](In in, Count i) { return sum_over(i + 1, [&](Count j) { return in(0, j); }); },
       {{": 0;\n    __syncthreads();", ": 0;"}, {"d < 64", "d < 32"}}},
  };
}

std::vector<ShippedTask> shipped_tasks() {
  std::vector<ShippedTask> all = first_tasks();
  std::ranges::copy(later_tasks(), std::back_inserter(all));
  return all;
}

class ShippedExercise : public ::testing::TestWithParam<ShippedTask> {};

TEST(ShippedExercises, AllHaveATestAndHints) {
  EXPECT_TRUE(std::ranges::equal(shipped_tasks(), exercise_names, {}, &ShippedTask::name));
  for (const Lesson& each : built_in_exercises()) EXPECT_GE(each.document.scene.exercise->hints.size(), 2) << each.name;
}

void expect_task_done(const ShippedTask& task, const LaunchRun& run) {
  const Launch& launch = *run.trace.launch;
  TaskInputs in{{}, launch.data.size.x, launch.data.size.y, launch.data.size.z};
  std::size_t result = 0;
  for (std::size_t i = 0; launch.arrays.size() > i && launch.arrays[i].space == record::Space::global; ++i) {
    const Dataset before = values_of(run.trace, i, Moment::before);
    in.arrays.emplace_back();
    for (Count j = 0; j < before.numbers(); ++j) in.arrays.back().push_back(before.value(j));
    if (run.report.counts.arrays[i].written.count > 0) result = i;
  }
  const Dataset after = values_of(run.trace, result, Moment::after);
  for (Count i = 0; i < after.numbers(); ++i)
    ASSERT_NEAR(after.value(i), task.element(in, i), 1e-4) << size_text(launch.data) << ", element " << i;
}

TEST_P(ShippedExercise, DoesWhatItsTaskSaysAndItsHandoutRefusesWrongAnswers) {
  ProgramCache programs;
  const Scene scene = load_lesson(GetParam().name);
  const std::string& solution = scene.exercise->reference.source;
  const std::string handout = scene_text(handout_of(scene, programs));
  AnswerKey key(read_scene(handout, "handout").scene.exercise, programs);
  const std::vector<MarkedSize> sizes = key.sizes_for(scene.block.size);
  EXPECT_EQ(sizes, AnswerKey(scene.exercise, programs).sizes_for(scene.block.size));
  EXPECT_GE(sizes.size(), 3);
  for (const MarkedSize& size : sizes) expect_task_done(GetParam(), *key.expected_at(size.data));

  const Mark right = mark_attempt(key, solution, programs);
  EXPECT_TRUE(right.passed) << right.reason;
  EXPECT_TRUE(mark_attempt(key, scene.exercise->starter, programs).failure);
  for (const auto& [from, to] : GetParam().wrong_answers) {
    ASSERT_NE(solution.find(from), std::string::npos) << from;
    const Mark wrong = mark_attempt(key, std::string(solution).replace(solution.find(from), from.size(), to), programs);
    EXPECT_TRUE(wrong.failure) << from << " as " << to << ": " << wrong.reason;
  }
}

INSTANTIATE_TEST_SUITE_P(Each, ShippedExercise, ::testing::ValuesIn(shipped_tasks()), [](const auto& each) {
  std::string name = each.param.name;
  std::ranges::replace(name, '-', '_');
  return name;
});

}  // namespace
}  // namespace gridscope::testing
