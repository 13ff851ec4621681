#include "app/host/run_program.hpp"
#include "app/platform/system.hpp"
#include "app/platform/text_file.hpp"
#include "bench/groups.hpp"

namespace gridscope::bench {
namespace {

struct Times {
  double building = 0;
  double running = 0;
};

Times time_launches(Count launches) {
  using Clock = std::chrono::steady_clock;
  using Milliseconds = std::chrono::duration<double, std::milli>;
  const std::string file = kernel_path("steps.cu");
  const Clock::time_point start = Clock::now();
  Clock::time_point built;
  Runner runner(EngineChoice::cpu);
  ProgramRequest request{.arguments = {std::to_string(launches)}};
  request.sources.files.push_back({file, read_text_file(file)});
  request.on_built = [&] { built = Clock::now(); };
  request.on_output = [](std::string_view) {};
  const ProgramRun run = run_program(request, runner, {});
  if (run.launch_count() != launches) throw Error("The program did not make its launches. {}", run.trouble);
  return {Milliseconds(built - start).count(), Milliseconds(Clock::now() - built).count()};
}

}  // namespace

void measure_programs(Table& table) {
  constexpr Count few = 2'000;
  constexpr Count many = 20'000;
  const Times first = time_launches(few);
  const auto first_peak = static_cast<double>(peak_memory());
  const Times second = time_launches(many);
  Table::state("building a program", second.building, "ms");
  table.at_most("a launch among 20,000 against one among 2,000", second.running / many / (first.running / few), 1.25,
                "×", fmt::format("{:.2f} ms a launch", second.running / many));
  table.at_most("peak memory, the same", static_cast<double>(peak_memory()) / first_peak, 1.25, "×",
                fmt::format("{:.0f} MB", first_peak / 1e6));
}

}  // namespace gridscope::bench
