// This group compares the CPU engine with Oclgrind, a compiled loop, and itself. Each run has a process of its own,
// held to its cores.

#include <sstream>

#include "app/base/geometry.hpp"
#include "app/compile/program_cache.hpp"
#include "app/pipeline/runner.hpp"
#include "app/platform/files.hpp"
#include "app/platform/system.hpp"
#include "bench/groups.hpp"

namespace gridscope::bench {
namespace {

constexpr int rounds = 5;
constexpr Count vector_threads = 40'000'000;
constexpr Count vector_block = 256;
constexpr Count tile = 16;

struct Cost {
  double time = 0;
  double bytes = 0;
};

Cost cost_of(const std::string& kernel, Count size, const std::string& cores = "0,1") {
  Cost cost;
  std::istringstream(output_of({"taskset", "-c", cores, own_program(), "time-on-cpu", kernel, std::to_string(size)})) >>
      cost.time >> cost.bytes;
  return cost;
}

/// Times the loop on one core, with its memory already in place.
double plain_loop(Count n) {
  const std::vector<float> a(n, 1);
  const std::vector<float> b(n, 2);
  std::vector<float> c(n);
  std::vector<std::array<std::int32_t, 4>> record(ceil_div(n, vector_block) * vector_block);
  return median_milliseconds(rounds, [&](int round) {
    for (std::int32_t block = 0; block < ceil_div(n, vector_block); ++block) {
      for (std::int32_t thread = 0; thread < vector_block; ++thread) {
        const auto i = static_cast<std::int32_t>(block * vector_block + thread);
        record[i] = {block, thread, i, i < n ? 1 : 0};
        if (i < n) c[i] = a[i] + b[i];
      }
    }
    if (c[round] != 3 || record[round][2] != round) throw Error("The plain loop is wrong.");
  });
}

/// Returns the milliseconds on two cores. The time of the smallest launch is subtracted, as that is Oclgrind's
/// start-up.
double oclgrind(const std::string& kernel, Count size) {
  const bool flat = kernel == "vector";
  const auto time_of = [&](Count side) {
    const Count threads = flat ? side : side * side;
    std::string launch = fmt::format("{}\n{}\n{} {} 1\n{} {} 1\n", kernel_path("rivals.cl"), kernel, side,
                                     flat ? 1 : side, flat ? vector_block : tile, flat ? 1 : tile);
    for (int array = kernel == "blur" ? 2 : 3; array > 0; --array)
      launch += fmt::format("<size={} fill=1>\n", 4 * threads);
    launch += fmt::format("<size={} fill=0>\n<size=4>\n{}\n", 16 * threads, side);
    write_file(kernel_path("launch.sim"), launch);
    return median_milliseconds(3, [](int) {
      output_of({"taskset", "-c", "0,1", "oclgrind-kernel", "--num-threads", "2", "--global-mem-size", "1000000000",
                 kernel_path("launch.sim")});
    });
  };
  return time_of(size) - time_of(flat ? vector_block : tile);
}

/// Oclgrind gets a smaller launch. The work grows as the size to the power of `order`.
void beside_oclgrind(Table& table, const std::string& kernel, Count size, double time, Count rival_size, int order,
                     double target) {
  const std::string name = fmt::format("{}, {}: speed over Oclgrind's", kernel, size);
  try {
    const double rival = oclgrind(kernel, rival_size);
    table.at_least(name, rival / time * std::pow(real(size) / real(rival_size), order), target, "x",
                   fmt::format("{:.0f} ms; {:.0f} ms for {}", time, rival, rival_size));
  } catch (const Error& error) {
    Table::skip(name, error.what());
  }
}

}  // namespace

void time_on_cpu(const std::string& kernel, Count size) {
  if (kernel == "plain") return fmt::print("{} 0\n", plain_loop(size));
  Scene scene = scene_for({{size}}, {{vector_block}});
  if (kernel != "vector")
    scene = {.source = read_file(kernel_path(kernel + ".cu")),
             .data = {{size, size}, 2},
             .block = {{tile, tile}, 2},
             .grid = {.rank = 2}};
  ProgramCache programs;
  const Plan plan = plan_launch(scene, programs);
  const double time = median_milliseconds(rounds, [&](int) {
    const LaunchRun run = Runner(EngineChoice::cpu).run(plan, {.check_races = false});
    if (run.report.counts.threads(is_active).count != scene.data.size.volume()) throw Error("The count is wrong.");
  });
  fmt::print("{} {}\n", time, peak_memory());
}

void measure_cpu_engine(Table& table) {
  const Cost vector = cost_of("vector", vector_threads);
  const auto both = [&](double other) { return fmt::format("{:.0f} ms; {:.0f} ms", vector.time, other); };
  const double one_core = cost_of("vector", vector_threads, "0").time;
  const double plain = cost_of("plain", vector_threads).time;
  const Cost tenfold = cost_of("vector", 10 * vector_threads);
  beside_oclgrind(table, "vector", vector_threads, vector.time, 2'048'000, 1, 100);
  table.at_most("the same: time over a plain loop's", vector.time / plain, 8, "x", both(plain));
  table.at_least("the same: speed over that on one core", one_core / vector.time, 1.8, "x", both(one_core));
  table.at_most("ten times the threads: time", tenfold.time / vector.time, 11, "x", both(tenfold.time));
  table.at_most("ten times the threads: memory", tenfold.bytes / vector.bytes, 11, "x",
                fmt::format("{:.0f} MB; {:.0f} MB", vector.bytes / 1e6, tenfold.bytes / 1e6));
  beside_oclgrind(table, "blur", 2048, cost_of("blur", 2048).time, 512, 2, 50);
  beside_oclgrind(table, "tiled", 512, cost_of("tiled", 512).time, 128, 3, 50);
}

}  // namespace gridscope::bench
