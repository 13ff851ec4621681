// This group times `gridscope check` on kernels that are long or do not end.

#include "app/platform/process/process.hpp"
#include "bench/groups.hpp"

namespace gridscope::bench {
namespace {

/// Returns the milliseconds of the whole command, which must end with this status.
double time_of_check(std::string_view body, std::vector<std::string> options, int status) {
  const std::string file = kernel_path("written.cu");
  write_file(
      file,
      fmt::format("__global__ void k(int* a, int n) {{\nint i = blockIdx.x * blockDim.x + threadIdx.x;\n{}}}\n", body));
  options.insert(options.begin(), {own_program().parent_path() / "gridscope", "check", file, "--engine", "cpu"});
  return median_milliseconds(3, [&](int) {
    if (run_process(options, "", std::chrono::minutes(5)).status != status) throw Error("The verdict is wrong.");
  });
}

double time_of_lines(int lines) {
  std::string body;
  for (int line = 0; line < lines; ++line) body += "if (i < n) a[i] += i;\n";
  return time_of_check(body, {}, 0);
}

double time_of_elements(Count n) {
  return time_of_check("for (; i < n; i += gridDim.x * blockDim.x) a[i] += i;\n",
                       {"--n", std::to_string(n), "--grid", "1024", "--block", "256"}, 0);
}

}  // namespace

void measure_growth(Table& table) {
  const auto tenfold = [&](std::string_view name, double small, double large) {
    table.at_most(name, large / small, 11, "x", fmt::format("{:.0f} ms; {:.0f} ms", large, small));
  };
  tenfold("5,000 lines: time over that of 500", time_of_lines(500), time_of_lines(5000));
  tenfold("2 x 10^8 elements: time over that of a tenth", time_of_elements(20'000'000), time_of_elements(200'000'000));
  table.at_most("an endless loop of barriers, 1,024 threads",
                time_of_check("for (;;) __syncthreads();\n", {"--n", "1024", "--block", "1024"}, 1), 2000, "ms");
  table.at_most("an endless loop of stores, 10^6 threads",
                time_of_check("while (i < n) a[i]++;\n", {"--n", "1000000"}, 1), 2000, "ms");
}

}  // namespace gridscope::bench
