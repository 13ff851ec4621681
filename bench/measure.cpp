#include "bench/measure.hpp"

#include <chrono>

#include "app/base/error.hpp"
#include "app/platform/files.hpp"
#include "app/platform/process/process.hpp"
#include "app/scene/files/lessons.hpp"

namespace gridscope::bench {
namespace {

void print_row(std::string_view name, double value, std::string_view unit, std::string_view target,
               std::string_view basis) {
  fmt::print("{:<58}{:>8.{}f} {:<3}{:<25}{}\n", name, value, value < 10 ? 2 : 1, unit, target, basis);
  std::fflush(stdout);
}

}  // namespace

double milliseconds(const std::function<void()>& work) {
  const auto start = std::chrono::steady_clock::now();
  work();
  return std::chrono::duration<double, std::milli>(std::chrono::steady_clock::now() - start).count();
}

double median(std::vector<double> values) {
  std::ranges::sort(values);
  return values[values.size() / 2];
}

double median_milliseconds(int rounds, const std::function<void(int)>& work) {
  std::vector<double> times(rounds);
  for (int round = 0; round < rounds; ++round) times[round] = milliseconds([&] { work(round); });
  return median(std::move(times));
}

void Table::at_most(std::string_view name, double value, double target, std::string_view unit, std::string_view basis) {
  print_row(name, value, unit, fmt::format("at most {}{}", target, value <= target ? "" : ", MISSED"), basis);
  all_met_ = all_met_ && value <= target;
}

void Table::at_least(std::string_view name, double value, double target, std::string_view unit,
                     std::string_view basis) {
  print_row(name, value, unit, fmt::format("at least {}{}", target, value >= target ? "" : ", MISSED"), basis);
  all_met_ = all_met_ && value >= target;
}

void Table::state(std::string_view name, double value, std::string_view unit, std::string_view basis) {
  print_row(name, value, unit, "", basis);
}

void Table::skip(std::string_view name, std::string_view reason) { fmt::print("{:<58} skipped. {}\n", name, reason); }

Scene scene_for(const Shape& data, const Shape& block, bool guarded) {
  Scene scene = load_lesson(lesson_for(data.rank, block.rank, 1));
  scene.data = data;
  scene.block = block;
  scene.grid = {.rank = data.rank};
  scene.guarded = guarded;
  return scene;
}

std::string kernel_path(std::string_view name) {
  return own_program().parent_path().parent_path() / "bench" / "kernels" / name;
}

std::string output_of(const std::vector<std::string>& command) {
  const ProcessResult result = run_process(command, "", std::chrono::minutes(10));
  if (result.status != 0) throw Error("{} failed: {}", command[0], result.err.substr(0, result.err.find('\n')));
  return result.out;
}

}  // namespace gridscope::bench
