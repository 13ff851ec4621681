#include "app/platform/process/process.hpp"
#include "bench/groups.hpp"

namespace gridscope::bench {

/// No two submissions are alike, so each is compiled. Half are right, and each of the others gets a picture.
void measure_grading(Table& table) {
  constexpr int submissions = 200;
  constexpr std::array bodies = {"if (i < n) c[i] = a[i] + b[i];",
                                 "for (; i < n; i += gridDim.x * blockDim.x) c[i] = b[i] + a[i];",
                                 "if (i >= n) return;\n  const float sum = a[i] + b[i];\n  c[i] = sum;",
                                 "c[i] = a[i] + b[i];",
                                 "if (i < n) c[i] = a[i] - b[i];",
                                 "if (threadIdx.x < n) c[threadIdx.x] = a[threadIdx.x] + b[threadIdx.x];"};
  const TemporaryFolder folder;
  std::filesystem::create_directory(folder.path() / "in");
  for (int i = 0; i < submissions; ++i) {
    write_file(folder.path() / "in" / fmt::format("{}.cu", i),
               fmt::format("__global__ void add{}(const float* a, const float* b, float* c, int n) {{\n"
                           "  int i = blockIdx.x * blockDim.x + threadIdx.x;\n  {}\n}}\n",
                           i, bodies[i % bodies.size()]));
  }
  ProcessResult result;
  const double time = milliseconds([&] {
    result =
        run_process({"taskset", "-c", "0,1", (own_program().parent_path() / "gridscope").string(), "grade",
                     "vector-add", (folder.path() / "in").string(), "--feedback", (folder.path() / "out").string()},
                    "", std::chrono::minutes(10));
  });
  if (result.out.find("101 of 200 submissions passed") == std::string::npos)
    throw Error("The marks are wrong. {}", result.err);
  table.at_most("marking 200 submissions on two cores, with feedback", time / 1000, 60, "s");
}

}  // namespace gridscope::bench
