// This group times whole programs of the size that courses set, with all checks on, beside other ways to run them.

#include <sstream>

#include "app/base/geometry.hpp"
#include "app/host/run_program.hpp"
#include "app/platform/system.hpp"
#include "app/platform/text_file.hpp"
#include "bench/groups.hpp"

namespace gridscope::bench {
namespace {

constexpr int homework_rounds = 3;

struct Homework {
  std::string_view name;
  /// The program allocates this much, on the host and on the device together.
  Count bytes;
};

constexpr auto all_homework = std::to_array<Homework>({{"product", 6L * 4 * 1000L * 1000},
                                                       {"tiled_product", 6L * 4 * 1024L * 1024},
                                                       {"blur", 3 * 3840L * 2160},
                                                       {"sum", 2L * 4 * (1L << 24)},
                                                       {"heat", 3L * 4 * 512L * 512},
                                                       {"bodies", 2L * 24 * 8192L}});

std::string source_of(std::string_view name) { return kernel_path(fmt::format("homework_{}.cu", name)); }

ProgramRequest request_for(std::string_view name) {
  ProgramRequest request{.sources = {{{source_of(name), read_text_file(source_of(name))}}}};
  request.confined = true;
  request.with_accesses = true;
  return request;
}

/// Returns the milliseconds that nvcc takes to build the program into `executable`.
double build_with_nvcc(std::string_view name, const std::string& executable) {
  const Toolchain toolchain = find_toolchain({});
  return milliseconds([&] {
    output_of({toolchain.nvcc.string(), "-ccbin", toolchain.host_compiler.string(), source_of(name), "-o", executable});
  });
}

/// Returns the milliseconds and the peak bytes.
std::pair<double, double> cost_on(std::string_view engine, std::string_view name) {
  std::vector<std::string> command = {own_program(), "time-homework", std::string(name), std::string(engine)};
  if (engine == "cpu") command.insert(command.begin(), {"taskset", "-c", "0,1"});
  std::pair<double, double> cost;
  std::istringstream(output_of(command)) >> cost.first >> cost.second;
  return cost;
}

double plain_loop_of(std::string_view name) {
  std::vector<double> times(homework_rounds);
  for (double& time : times)
    time = 1000 * std::stod(output_of({"taskset", "-c", "0", kernel_path("loops"), std::string(name)}));
  return median(std::move(times));
}

/// Returns the milliseconds that Oclgrind would take for the whole size, from a small launch less the smallest.
double checked_by_oclgrind(std::string_view name) {
  const bool is_sum = name == "sum";
  const auto time_of = [&](Count n) {
    const std::string arrays =
        is_sum ? fmt::format("<size={} fill=1>\n<size=4 fill=0>\n", 4 * n)
               : fmt::format("<size={0} fill=1>\n<size={0} fill=1>\n<size={0} fill=0>\n", 4 * n * n);
    write_file(kernel_path("launch.sim"),
               fmt::format("{}\n{}\n{} {} 1\n{} 1\n{}<size=4>\n{}\n", kernel_path("rivals.cl"), name, n, is_sum ? 1 : n,
                           is_sum ? "256 1" : "16 16", arrays, n));
    return milliseconds([] {
      output_of({"taskset", "-c", "0,1", "oclgrind-kernel", "--num-threads", "2", "--data-races", "--uninitialized",
                 kernel_path("launch.sim")});
    });
  };
  return is_sum ? (time_of(1 << 16) - time_of(256)) * 256 : (time_of(128) - time_of(16)) * 512;
}

void beside_other_checker(Table& table, const std::string& row, double time, double target,
                          const std::function<double()>& rival) {
  try {
    const double other = rival();
    table.at_least(row, other / time, target, "x", fmt::format("{:.0f} ms; {:.0f} ms", time, other));
  } catch (const Error& error) {
    Table::skip(row, error.what());
  }
}

double checked_by_sanitizer(std::string_view name) {
  const std::string executable = kernel_path("homework");
  build_with_nvcc(name, executable);
  return milliseconds([&] {
    for (const char* tool : {"memcheck", "racecheck", "initcheck"})
      output_of({"compute-sanitizer", "--tool", tool, executable});
  });
}

void measure_saving(Table& table) {
  ProgramRequest request = request_for("statistics");
  request.on_output = [](std::string_view) {};
  Runner runner(EngineChoice::cpu);
  const double first = median_milliseconds(homework_rounds, [&](int) { run_program(request, runner, {}); });
  KeptBuild kept;
  const double again = median_milliseconds(homework_rounds, [&](int) { run_program(request, kept, runner, {}); });
  const double nvcc =
      median_milliseconds(homework_rounds, [](int) { build_with_nvcc("statistics", kernel_path("homework")); });
  table.at_most("a saved program to its verdict: time over nvcc's", first / nvcc, 0.5, "x",
                fmt::format("{:.0f} ms; {:.0f} ms", first, nvcc));
  table.at_most("the same, unchanged", again / nvcc, 0.5, "x", fmt::format("{:.0f} ms", again));
}

}  // namespace

void time_homework(const std::string& name, EngineChoice engine) {
  ProgramRequest request = request_for(name);
  std::string output;
  request.on_output = [&](std::string_view text) { output += text; };
  // As in the command, the card opens during the build. Any wait for it after that counts.
  Runner runner(engine);
  KeptBuild kept;
  kept.of(request.sources, forwarded_calls(), {});
  const double time = median_milliseconds(engine == EngineChoice::cpu ? homework_rounds : 1, [&](int) {
    output.clear();
    const ProgramRun run = run_program(request, kept, runner, {});
    if (output != "PASS\n") throw Error("{} did not pass. {}", name, run.trouble);
  });
  fmt::print("{} {}\n", time, peak_memory());
}

void measure_homework(Table& table) {
  for (const auto& [name, bytes] : all_homework) {
    const auto [time, peak] = cost_on("cpu", name);
    const double plain = plain_loop_of(name);
    table.at_most(fmt::format("{}: time over the plain loop's", name), time / plain, 8, "x",
                  fmt::format("{:.0f} ms; {:.0f} ms", time, plain));
    // The program's own process has no more than it allocates.
    table.at_most("the same: peak memory", (peak + real(bytes)) / 1e6, std::floor(3 * real(bytes) / 1e6) + 300, "MB");
    if (name == "sum" || name == "tiled_product")
      beside_other_checker(table, "the same: speed over Oclgrind's with its checks", time, 300,
                           [&] { return checked_by_oclgrind(name); });
  }
  measure_saving(table);
}

void measure_homework_on_gpu(Table& table) {
  for (const Homework& each : all_homework) {
    beside_other_checker(table, fmt::format("{}: speed over compute-sanitizer's three tools", each.name),
                         cost_on("auto", each.name).first, 5, [&] { return checked_by_sanitizer(each.name); });
  }
}

}  // namespace gridscope::bench
