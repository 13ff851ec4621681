// This group measures the time from a changed scene to a laid-out figure, and to an exported file, on the CPU engine.

#include "app/pipeline/exporter.hpp"
#include "app/platform/files.hpp"
#include "app/platform/system.hpp"
#include "app/scene/files/lessons.hpp"
#include "bench/groups.hpp"
#include "bench/viewer.hpp"

namespace gridscope::bench {
namespace {

constexpr int rounds = 21;

void time_pictures(Table& table) {
  Viewer viewer(EngineChoice::cpu);
  const std::vector<std::pair<std::string_view, Scene>> millions = {
      {"vector, 10^6 in blocks of 256", scene_for({{1'000'000}}, {{256}})},
      {"flat, 10^6 in blocks of 8 x 4 x 2", scene_for({{1'000'000}}, {{8, 4, 2}, 3})},
      {"image, 1000 x 1000 in 16 x 16", scene_for({{1000, 1000}, 2}, {{16, 16}, 2})},
      {"image, 1000 x 1000 in 16 x 16, no check", scene_for({{1000, 1000}, 2}, {{16, 16}, 2}, false)},
      {"volume, 100 x 100 x 100 in 4 x 4 x 4", scene_for({{100, 100, 100}, 3}, {{4, 4, 4}, 3})}};
  for (const auto& [name, scene] : millions) table.at_most(name, viewer.time_slider(scene, rounds), 100, "ms");
  Table::state("image, 3840 x 2160 in 16 x 16", viewer.time_slider(scene_for({{3840, 2160}, 2}, {{16, 16}, 2}), rounds),
               "ms");
  // The window holds one picture while the next is made.
  viewer.time_slider(scene_for({{Count{1} << 24}}, {{256}}), 2);
  table.at_most("vector, 2^24 after another as large: peak memory", real(static_cast<Count>(peak_memory())) / 1e6, 1000,
                "MB");
  table.at_most("stopping vector, 2^29", viewer.time_stop(scene_for({{Count{1} << 29}}, {{256}})), 100, "ms");
}

/// Measures the time from a change of the source, which has to be compiled, to its figure.
void time_edits(Table& table) {
  Viewer viewer(EngineChoice::cpu);
  for (const char* lesson : {"vector", "average", "transpose"}) {
    Scene scene = load_lesson(lesson);
    const double time = median_milliseconds(rounds, [&](int) {
      scene.source += ' ';
      viewer.show(scene);
    });
    table.at_most(fmt::format("{}, after a keystroke", lesson), time, 300, "ms");
  }
}

/// Each export starts from nothing and includes compiling, as the command does.
void time_exports(Table& table) {
  const Document document{{scene_for({{1920, 1080}, 2}, {{32, 8}, 2})}, {.preset = Preset::slide}};
  for (const char* file : {"a.png", "a.svg", "a.pdf", "a.tex"}) {
    std::size_t bytes = 0;
    const double time = median_milliseconds(
        rounds / 3, [&](int) { bytes = Exporter(EngineChoice::cpu).render(document, encoder_for(file)).bytes.size(); });
    table.at_most("export of 1920 x 1080 in 32 x 8 as " + ending_of(file), time, 2000, "ms",
                  fmt::format("{} kB", bytes / 1000));
  }
}

}  // namespace

void measure_pipeline(Table& table) {
  time_pictures(table);
  time_edits(table);
  time_exports(table);
}

}  // namespace gridscope::bench
