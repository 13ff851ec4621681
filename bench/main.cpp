// Measures the way from a changed scene to a laid-out picture, and to an exported file, on the CPU engine. Each figure
// is printed as a share of its target; the first kind also beside a plain loop that is timed in the same run.

#include <fmt/format.h>

#include <chrono>
#include <numeric>
#include <semaphore>

#include "app/base/parallel.hpp"
#include "app/figure/layout.hpp"
#include "app/pipeline/exporter.hpp"
#include "app/pipeline/pipeline.hpp"
#include "app/platform/files.hpp"
#include "app/platform/process.hpp"
#include "app/scene/lessons.hpp"

namespace gridscope {
namespace {

constexpr int repeats = 21;
constexpr Box canvas{0, 0, 1114, 658};

double median_milliseconds(const auto& work) {
  std::vector<double> times;
  for (int i = 0; i < repeats; ++i) {
    const auto start = std::chrono::steady_clock::now();
    work(i);
    times.push_back(std::chrono::duration<double, std::milli>(std::chrono::steady_clock::now() - start).count());
  }
  std::ranges::sort(times);
  return times[times.size() / 2];
}

Scene scene_for(const Shape& data, const Shape& block, bool guarded = true) {
  Scene scene = load_lesson(lesson_for(data.rank, block.rank, 1));
  scene.data = data;
  scene.block = block;
  scene.grid = {.rank = data.rank};
  scene.guarded = guarded;
  return scene;
}

/// Does what the window does, short of painting.
class Viewer {
 public:
  void show(const Scene& scene) {
    pipeline_.show(scene);
    Results results = pipeline_.poll();
    for (; results.scene != scene; results = pipeline_.poll()) news_.acquire();
    if (results.problem) throw Error("{}", results.problem->sentence);
    lay_out_mapping(*results.picture, {}, canvas, fonts_, light_theme);
  }

 private:
  Fonts fonts_;
  std::counting_semaphore<> news_{0};
  Pipeline pipeline_{EngineChoice::cpu, [this] { news_.release(); }};
};

/// Vector addition that also notes which thread wrote each element, compiled for one core.
double plain_loop(Count n) {
  std::vector<float> a(n);
  std::iota(a.begin(), a.end(), 0.0F);
  const std::vector<float> b = a;
  return median_milliseconds([&](int round) {
    std::vector<std::pair<float, Count>> c(n);
    for (Count i = 0; i < n; ++i) c[i] = {a[i] + b[i], i};
    if (c[round].first != 2 * a[round]) throw Error("The plain loop is wrong.");
  });
}

bool report(std::string_view name, double value, double target, std::string_view unit, const std::string& remark = "") {
  fmt::print("{:<52}{:>7.1f} {}  {:.2f} of {:.0f} {}{}{}\n", name, value, unit, value / target, target, unit, remark,
             value <= target ? "" : "  MISSED");
  return value <= target;
}

/// Each from nothing, compiling included, as the command does it.
bool time_exports() {
  const Document document{{scene_for({{1920, 1080}, 2}, {{32, 8}, 2})}, {.preset = Preset::slide}};
  bool met = true;
  for (const char* file : {"a.png", "a.svg", "a.pdf", "a.tex"}) {
    std::size_t bytes = 0;
    const double time = median_milliseconds(
        [&](int) { bytes = Exporter(EngineChoice::cpu).render(document, encoder_for(file)).bytes.size(); });
    met = report("export of 1920 x 1080 in 32 x 8 as " + ending_of(file), time, 2000, "ms",
                 fmt::format(", {} kB", bytes / 1000)) &&
          met;
  }
  return met;
}

bool time_pictures() {
  fmt::print("CPU engine on {} cores; times are medians of {}\n", worker_count(), repeats);
  Viewer viewer;
  const double loop = plain_loop(1'000'000);
  bool met = true;
  const std::vector<std::pair<std::string_view, Scene>> millions = {
      {"vector, 10^6 in blocks of 256", scene_for({{1'000'000}}, {{256}})},
      {"flat, 10^6 in blocks of 8 x 4 x 2", scene_for({{1'000'000}}, {{8, 4, 2}, 3})},
      {"image, 1000 x 1000 in 16 x 16", scene_for({{1000, 1000}, 2}, {{16, 16}, 2})},
      {"image, 1000 x 1000 in 16 x 16, no check", scene_for({{1000, 1000}, 2}, {{16, 16}, 2}, false)},
      {"volume, 100 x 100 x 100 in 4 x 4 x 4", scene_for({{100, 100, 100}, 3}, {{4, 4, 4}, 3})}};
  for (auto [name, scene] : millions) {
    const double time = median_milliseconds([&](int round) {
      scene.data.size.x += round % 2 == 0 ? -1 : 1;
      viewer.show(scene);
    });
    met = report(name, time, 100, "ms", fmt::format(", {:.0f} times the plain loop", time / loop)) && met;
  }
  // Twice, as the window holds one picture while the next is made.
  for (const Count n : {(Count{1} << 24) - 1, Count{1} << 24}) viewer.show(scene_for({{n}}, {{256}}));
  return report("vector, 2^24 after another as large: peak memory", real(static_cast<Count>(peak_memory())) / 1e6, 1000,
                "MB") &&
         met;
}

/// From a change of the source, which has to be compiled, to its figure.
bool time_edits() {
  Viewer viewer;
  bool met = true;
  for (const char* lesson : {"vector", "average", "transpose"}) {
    Scene scene = load_lesson(lesson);
    const double time = median_milliseconds([&](int) {
      scene.source += ' ';
      viewer.show(scene);
    });
    met = report(fmt::format("{}, after a keystroke", lesson), time, 300, "ms") && met;
  }
  return met;
}

}  // namespace
}  // namespace gridscope

int main() {
  try {
    const bool pictures_met = gridscope::time_pictures();
    const bool edits_met = gridscope::time_edits();
    return gridscope::time_exports() && pictures_met && edits_met ? 0 : 1;
  } catch (const std::exception& error) {
    std::fprintf(stderr, "%s\n", error.what());
    return 2;
  }
}
