// This group compares gridscope's counts of requests, sectors and bank conflicts with those of Nsight Compute, for the
// optimised kernel.

#include <fmt/ranges.h>

#include <sstream>

#include "app/base/words.hpp"
#include "app/cli/options.hpp"
#include "app/compile/nvrtc/nvrtc.hpp"
#include "app/compile/program_cache.hpp"
#include "app/pipeline/view_analyser.hpp"
#include "app/scene/edit/source_edits.hpp"
#include "bench/groups.hpp"

namespace gridscope::bench {
namespace {

struct Case {
  std::string name;
  std::vector<std::string> options;
  bool padded = false;
};

std::vector<Case> cases() {
  const std::string own = kernel_path("patterns.cu");
  const auto banks = [&](const std::string& type, int stride) {
    return Case{fmt::format("shared {}, stride {}", type, stride),
                {own, "--kernel", fmt::format("banks<{}>", type), "--n", "1024", "--block", "256", "--set",
                 fmt::format("stride={}", stride)}};
  };
  return {{"vector, 1000", {"vector", "--n", "1000", "--block", "256"}},
          {"image, 76 x 62", {"image", "--n", "76,62", "--block", "16,16"}},
          {"greyscale, 150 x 100", {"greyscale", "--n", "150,100", "--block", "16,16"}},
          {"shifted by one", {own, "--kernel", "shifted", "--n", "1000", "--block", "256"}},
          {"gather", {own, "--kernel", "gather", "--n", "1000", "--block", "256"}},
          {"chunks", {"k-per-thread", "--kernel", "chunks"}},
          {"grid stride", {"k-per-thread", "--kernel", "strided"}},
          {"matrix product, 40 x 40", {"matrix-product", "--n", "40,40", "--block", "16,16"}},
          {"transpose, direct", {"transpose", "--n", "64,40", "--block", "32,32"}},
          {"transpose, tiled", {"transpose", "--kernel", "tiled", "--n", "64,40", "--block", "32,32"}},
          {"transpose, padded", {"transpose", "--kernel", "tiled", "--n", "64,40", "--block", "32,32"}, true},
          {"average, 1000", {"average", "--n", "1000", "--block", "256"}},
          {"minimum scan, 64", {"minimum-scan", "--n", "64", "--block", "64"}},
          banks("float", 2),
          banks("float", 0),
          banks("double", 1),
          banks("double", 2),
          banks("double", 16),
          banks("double", 0),
          banks("float4", 1),
          banks("float4", 2),
          banks("float4", 8),
          banks("float4", 0)};
}

Plan plan_of(const Case& which, ProgramCache& programs) {
  std::ostringstream unused;
  Scene scene = parse_options(which.options, unused).value_or(Options()).documents.at(0).document.scene;
  std::string source = scene.source;
  if (which.padded) set_source(scene, source.replace(source.find("PAD 0"), 5, "PAD 1"));
  return plan_launch(scene, programs);
}

/// The counters are global requests, sectors, shared requests and bank conflicts, in that order.
using Counters = std::array<Count, 4>;

Counters counted_by_gridscope(const LaunchRun& run) {
  Counters counters{};
  for (const AccessRow& row : run.report.accesses.value_or(AccessRows())) {
    counters[row.shared ? 2 : 0] += row.requests();
    counters[row.shared ? 3 : 1] += row.cost() - static_cast<Count>(row.tally.phases);
  }
  return counters;
}

Counters counted_by_profiler(std::size_t number) {
  constexpr std::array stems = {"l1tex__t_requests_pipe_lsu_mem_global_op", "l1tex__t_sectors_pipe_lsu_mem_global_op",
                                "smsp__inst_executed_op_shared", "l1tex__data_bank_conflicts_pipe_lsu_mem_shared_op"};
  std::vector<std::string> metrics;
  metrics.reserve(stems.size());
  for (const char* stem : stems) {
    // A warp whose lanes all skip an access still issues it.
    metrics.push_back(fmt::format("{0}_ld{1}.sum,{0}_st{1}.sum", stem, stem == stems[2] ? "_pred_on_any" : ""));
  }
  // The engine's own kernels are not mangled.
  const std::string report = output_of({"ncu", "--kernel-name-base", "mangled", "--kernel-name", "regex:^_Z",
                                        "--launch-count", "1", "--metrics", fmt::to_string(fmt::join(metrics, ",")),
                                        own_program(), "run-plain-kernel", std::to_string(number)});
  Counters counters{};
  std::size_t found = 0;
  for (const std::string_view line : lines_of(report)) {
    for (std::size_t i = 0; i < stems.size(); ++i) {
      if (!trimmed(line).starts_with(stems[i])) continue;
      std::string value(line.substr(line.rfind(' ')));
      std::erase(value, ',');
      counters[i] += std::stoll(value);
      ++found;
    }
  }
  if (found != 2 * stems.size()) throw Error("Nsight Compute gave no counters: {}", report);
  return counters;
}

}  // namespace

void run_plain_kernel(std::size_t number) {
  ProgramCache programs;
  const Plan plan = plan_of(cases().at(number), programs);
  GpuEngine engine(gpu::open_cuda_device());
  const Optimised kernel = optimise(plan.program->input, plan.program->symbol, engine.card().capability);
  engine.plain_run(*plan.program, kernel, *plan.launch).seconds({});
}

void compare_counters() {
  Runner runner(EngineChoice::automatic);
  if (!runner.engine().gpu) return Table::skip("the profiler's counters", runner.engine().note);
  fmt::print("{}: gridscope, then Nsight Compute\n{:<26}{:>16}{:>16}{:>16}{:>16}\n", runner.engine().note, "",
             "global requests", "sectors", "shared requests", "bank conflicts");
  ProgramCache programs;
  const std::vector<Case> all = cases();
  for (std::size_t i = 0; i < all.size(); ++i) {
    const LaunchRun run = runner.run(plan_of(all[i], programs), {.count_accesses = true});
    if (const std::string hazard = hazard_of(run); !hazard.empty()) throw Error("{}: {}.", all[i].name, hazard);
    const Counters own = counted_by_gridscope(run);
    const Counters theirs = counted_by_profiler(i);
    fmt::print("{:<26}", all[i].name);
    for (std::size_t column = 0; column < own.size(); ++column)
      fmt::print("{:>16}",
                 fmt::format("{} {} {}", own[column], own[column] == theirs[column] ? "=" : "/", theirs[column]));
    fmt::print("\n");
  }
}

}  // namespace gridscope::bench
