#pragma once

#include <span>

#include "bench/measure.hpp"

namespace gridscope::bench {

void measure_cpu_engine(Table& table);
void measure_gpu_engine(Table& table);
void compare_counters();
void measure_pipeline(Table& table);
void measure_programs(Table& table);
void measure_grading(Table& table);
void measure_growth(Table& table);
void measure_homework(Table& table);
void measure_homework_on_gpu(Table& table);

// The groups run each of the following in a process of its own, which prints its figures.
/// Prints the milliseconds and peak bytes for "vector", "blur" or "tiled" at this size, or for the "plain" loop.
void time_on_cpu(const std::string& kernel, Count size);
/// Prints the milliseconds and peak bytes for one of the homework programs, less its build.
void time_homework(const std::string& name, EngineChoice engine);
/// Prints the milliseconds for the plain vector addition.
void time_plain_kernel();
/// Runs one of the launches of `compare_counters`.
void run_plain_kernel(std::size_t number);

}  // namespace gridscope::bench
