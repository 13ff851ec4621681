#include <fmt/compile.h>
#include <fmt/ranges.h>

#include "app/cli/commands.hpp"
#include "app/cli/progress_line.hpp"
#include "app/compile/program_cache.hpp"
#include "app/pipeline/trials/fair_plan.hpp"

namespace gridscope {
namespace {

/// Detail is fetched for this many threads at a time.
constexpr Count batch_threads = Count{1} << 18;

std::vector<std::string> columns_for(const Program& program) {
  std::vector<std::string> columns = {"blockIdx.x",  "blockIdx.y", "blockIdx.z", "threadIdx.x", "threadIdx.y",
                                      "threadIdx.z", "warp",       "lane",       "status",      "out_of_bounds"};
  for (const Variable& variable : program.variables) {
    std::string name = variable.name;
    while (std::ranges::count(columns, name) > 0) name.insert(0, "var.");
    columns.push_back(std::move(name));
  }
  return columns;
}

void add_row(const Trace& trace, Count number, const ThreadDetail& thread, std::string& text) {
  constexpr std::array<std::string_view, 3> statuses = {"active", "filtered", "illegal_access"};
  const auto& [block_idx, thread_idx, events] = *thread.header;
  const Count in_block = number % trace.launch->block_size();
  const record::ThreadFlags flags = trace.flags_of(number);
  text += fmt::format(FMT_COMPILE("{},{},{},{},{},{},{},{},{},{}"), block_idx[0], block_idx[1], block_idx[2],
                      thread_idx[0], thread_idx[1], thread_idx[2], in_block / record::warp_size,
                      in_block % record::warp_size, statuses[static_cast<std::size_t>(record::status_of(flags))],
                      trace.launch->index.empty() ? ""
                      : is_out_of_bounds(flags)   ? "1"
                                                  : "0");
  for (std::size_t i = 0; i < thread.values.size(); ++i) {
    text += ',';
    if (const std::optional<Count> value = thread.value_of(i))
      text += value_text(*value, trace.program->variables[i].type);
  }
  text += '\n';
}

}  // namespace

int trace_command(const Options& options, std::ostream& out) {
  Progress progress;
  Runner runner(options.engine, &progress);
  ProgramCache programs;
  const Plan plan = plan_fairly(options.scene(), programs);
  if (plan.refusal) throw Error("{}", invalid_launch(*plan.refusal).message);
  const Launch& launch = *plan.launch;
  LaunchRun run = [&] {
    const ProgressLine line(progress);
    return runner.run(plan, {.check_races = false});
  }();
  out << fmt::format("{}\n", fmt::join(columns_for(*plan.program), ","));
  for (Count block = 0; block < launch.blocks() && out; ++block) {
    if (!run.trace.has_detail(block)) runner.add_detail(run, block_range(launch, block, batch_threads));
    std::string text;
    for (Count number = block * launch.block_size(); launch.block_of(number) == block; ++number) {
      if (const std::optional<ThreadDetail> thread = run.trace.detail_of(number))
        add_row(run.trace, number, *thread, text);
    }
    out << text;
  }
  return exit_ok;
}

}  // namespace gridscope
