// These tests hold the tuned CPU engine against the plain one, which takes the code as it is and each lane by itself.

#include <gmock/gmock.h>

#include "app/analysis/order/race_check.hpp"
#include "app/scene/files/lessons.hpp"
#include "tests/stress/dice.hpp"
#include "tests/support/engines.hpp"
#include "tests/support/launches.hpp"
#include "tests/support/sample_kernels.hpp"

namespace gridscope::testing {
namespace {

struct Outcome {
  Trace trace;
  RequestTable requests;
  /// This is what the race check found, in words.
  std::string races;
};

std::string text_of(const RaceCheck& check) {
  std::string text = fmt::format("{} masks, {} split", check.watched.bad_masks.threads, check.watched.splits.blocks);
  for (const ArrayRaces& array : check.arrays)
    text += fmt::format("; {} racy {}", array.racy_elements, array.conflict ? array.conflict->later.thread : -1);
  for (const auto& [source, uses] : check.watched.unset_uses)
    text += fmt::format("; {} use {} on line {}", uses.threads, source, uses.use_line);
  return text;
}

/// Only the second block has detail, so that both ways of taking steps are tried.
Outcome outcome_at(cpu::Pace pace, const Plan& plan) {
  CpuEngine engine({}, pace);
  const RunRequest request{.detailed_blocks = {std::min<Count>(1, plan.launch->blocks() - 1)}, .requests = true};
  Trace trace{plan.program, plan.launch};
  std::optional<WatchedRecord> watched = record_with_race_check(trace, request, engine);
  Record record = watched ? std::move(watched->record) : engine.run(*plan.program, *plan.launch, request);
  trace.summary = std::make_shared<Summary>(std::move(record.summary));
  trace.details = {std::make_shared<Detail>(std::move(record.detail))};
  const Counts counts = count(trace);
  const bool is_checked = watched && std::ranges::none_of(counts.arrays, &ArrayCounts::contested);
  return {trace, record.requests,
          text_of(is_checked ? watched->race_check : run_race_check(trace, counts, engine, {}, {}))};
}

void expect_the_same_as_plain(const Scene& scene) {
  const Plan plan = plan_of(scene);
  if (plan.refusal) return;
  const Outcome plain = outcome_at(cpu::Pace::plain, plan);
  on_each_target([&] {
    const Outcome tuned = outcome_at(cpu::Pace::tuned, plan);
    EXPECT_EQ(first_difference(plain.trace, tuned.trace, true), "") << scene.source;
    EXPECT_TRUE(plain.requests == tuned.requests) << scene.source;
    EXPECT_EQ(plain.races, tuned.races) << scene.source;
  });
}

TEST(Tuning, ChangesNothingInAnyLesson) {
  for (const std::string_view name : lesson_names) expect_the_same_as_plain(load_lesson(name));
}

TEST(Tuning, ChangesNothingInSeededLaunchesAndSampleKernels) {
  std::mt19937 random(4);
  for (int i = 0; i < 60; ++i) expect_the_same_as_plain(random_scene(random));
  for (const char* source : sample_kernels) {
    Scene scene = scene_of_source(source, 150, 64, 3);
    scene.shared_bytes = 256;
    scene.max_steps = 200;
    expect_the_same_as_plain(scene);
  }
}

/// Writes kernels full of copies, loops and accesses of all widths. Many of them have races and overruns.
class KernelWriter {
 public:
  explicit KernelWriter(Count seed) : dice_(seed) {}

  std::string kernel() {
    return "struct P { float x; short y, z; };\n"
           "__global__ void k(int* a, unsigned char* b, double* c, P* p, int n) {\n"
           "  __shared__ int s[96]; int own[3] = {1, 2, 3}, t = threadIdx.x, i = blockIdx.x * blockDim.x + t;\n"
           "  int u = t, v = n, w; if (t % 5) w = 3;\n" +
           statements(3) + statements(3) + "  a[i] = u + v;\n}";
  }

 private:
  std::string filled(std::string_view form, int depth) {
    std::string text;
    for (std::size_t at = 0; at < form.size(); ++at) {
      const char kind = form[at] == '$' ? form[++at] : '\0';
      text += kind == 'v'   ? value(depth - 1)
              : kind == 'i' ? index()
              : kind == 's' ? statements(depth - 1)
                            : std::string(1, form[at]);
    }
    return text;
  }

  std::string index() {
    static constexpr auto forms =
        std::to_array<std::string_view>({"i", "t", "i + 1", "t / 4", "t % 16 + t / 16 * 19", "95 - t", "2 * t",
                                         "u & 63", "v & 7", "5", "(u & 3) * 8 + t"});
    return std::string(dice_.among(forms));
  }

  std::string value(int depth) {
    static constexpr auto leaves = std::to_array<std::string_view>({"u", "v", "t", "i", "n", "3", "-8"});
    static constexpr auto forms = std::to_array<std::string_view>(
        {"$v + $v", "$v * $v + $v", "$v / 4", "$v % 8", "$v / ($v | 1)", "min($v, $v)", "$v < $v && $v > 2 ? $v : $v",
         "a[$i]", "b[$i]", "(signed char)b[$i]", "s[$i]", "p[$i].y", "(int)(c[$i] * 0.5 + p[$i].x)", "own[t % 3]",
         "w * $v", "__shfl_xor_sync(~0u, $v, 1)"});
    return depth <= 0 ? std::string(dice_.among(leaves)) : "(" + filled(dice_.among(forms), depth) + ")";
  }

  std::string statements(int depth) {
    static constexpr auto plain = std::to_array<std::string_view>(
        {"u = $v;", "v += $v;", "{ int old = u; u = v; v = old; }", "a[$i] = $v;", "b[$i] = $v;", "c[$i] += $v;",
         "s[$i] = $v;", "p[$i].z = $v;", "own[t % 3] = $v;", "atomicAdd(&a[$i], 1);", "__syncthreads();"});
    static constexpr auto compound = std::to_array<std::string_view>(
        {"if ($v > $v) {\n$s}", "if (t < 40) {\n$s} else {\n$s}", "for (int j = 0; j < 3; j++) {\n$s u += j * n;\n}",
         "for (int j = t % 4; j > 0; j /= 2) {\n$s if (u & 1) continue;\n$s}",
         "{ int j = 0; do {\n$s if (v % 7 == 0) break;\n} while (++j < 2); }"});
    std::string text;
    for (Count left = 1 + dice_.below(3); left > 0; --left)
      text +=
          (depth > 1 && dice_.one_in(2) ? filled(dice_.among(compound), depth) : filled(dice_.among(plain), 3)) + '\n';
    return text;
  }

  Dice dice_;
};

TEST(Tuning, ChangesNothingInRandomKernels) {
  const char* wanted = std::getenv("GRIDSCOPE_RANDOM_PROGRAMS");
  for (Count seed = 1; seed <= 30 * (wanted == nullptr ? 1 : std::stoll(wanted)); ++seed)
    expect_the_same_as_plain(scene_of_source(KernelWriter(seed).kernel(), 280, seed % 2 == 0 ? 96 : 70, 3));
}

// Each element is read by its own thread and by both neighbours, and the lowest of them owns it.
TEST(Tuning, WorkersThatShareElementsLeaveTheRightMarks) {
  constexpr Count threads = 1 << 19;
  const LaunchRun run = run_of(scene_of_source(R"(__global__ void k(const int* in, int* out, int n) {
    int i = blockIdx.x * blockDim.x + threadIdx.x, j = i % 4096 + 1;
    out[i] = in[j - 1] + in[j] + in[j + 1];
  })",
                                               threads, 64, threads / 64));
  for (Count element = 0; element < 4098; ++element) {
    const record::Mark expected = record::claim(record::Access::read, std::max<Count>(element - 2, 0)) |
                                  record::several_threads | record::several_blocks;
    ASSERT_EQ(run.trace.mark_of(0, element), expected) << element;
  }
}

}  // namespace
}  // namespace gridscope::testing
