// gridscope-bench GROUP...: prints the figures of the groups beside their targets. bench/run lists them.

#include "app/cli/options.hpp"
#include "bench/groups.hpp"

int main(int argc, char** argv) {
  using namespace gridscope;
  return exit_status_of([&] {
    const std::vector<std::string> words(argv + 1, argv + argc);
    const auto asked = [&](std::string_view word) { return std::ranges::count(words, word) > 0; };
    bench::Table table;
    if (asked("time-homework")) {
      bench::time_homework(words.at(1), asked("cpu") ? EngineChoice::cpu : EngineChoice::automatic);
      return exit_ok;
    }
    if (asked("time-on-cpu")) bench::time_on_cpu(words.at(1), std::stoll(words.at(2)));
    if (asked("time-plain-kernel")) bench::time_plain_kernel();
    if (asked("run-plain-kernel")) bench::run_plain_kernel(std::stoul(words.at(1)));
    if (words.empty() || asked("programs")) bench::measure_programs(table);
    if (words.empty() || asked("grading")) bench::measure_grading(table);
    if (words.empty() || asked("homework")) bench::measure_homework(table);
    if (words.empty() || asked("growth")) bench::measure_growth(table);
    if (words.empty() || asked("pipeline")) bench::measure_pipeline(table);
    if (words.empty() || asked("cpu")) bench::measure_cpu_engine(table);
    if (words.empty() || asked("gpu")) bench::measure_gpu_engine(table);
    if (words.empty() || asked("counters")) bench::compare_counters();
    return table.all_met() ? exit_ok : exit_finding;
  });
}
