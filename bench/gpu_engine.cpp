// This group compares the GPU engine with the plain optimised kernel, and with that kernel under compute-sanitizer.

#include "app/compile/program_cache.hpp"
#include "app/platform/files.hpp"
#include "bench/groups.hpp"
#include "bench/viewer.hpp"

namespace gridscope::bench {
namespace {

constexpr int rounds = 11;
constexpr Count threads = Count{1} << 28;
constexpr Count block = 256;

double plain_kernel() {
  const std::unique_ptr<gpu::Device> device = gpu::open_cuda_device();
  const gpu::Buffer a(*device, threads * Count{sizeof(float)});
  const gpu::Buffer b(*device, threads * Count{sizeof(float)});
  const gpu::Buffer c(*device, threads * Count{sizeof(float)});
  std::vector<std::byte> arguments = gpu::arguments_of(a.address(), b.address(), c.address(), threads);
  // The last argument, n, is an int.
  arguments.resize(arguments.size() - sizeof(std::int32_t));
  const std::string ptx = read_file(kernel_path("vector.ptx"));
  return median_milliseconds(rounds, [&](int) {
    device->launch({ptx, "_Z6vecAddPKfS0_Pfi", {threads / block}, {block}, 0, arguments});
    device->wait();
  });
}

/// The time includes fetching and counting the summary, but no detail. If `resized`, each round has other inputs to
/// fill.
double recorded_kernel(bool resized) {
  GpuEngine engine(gpu::open_cuda_device());
  ProgramCache programs;
  const std::array plans = {plan_launch(scene_for({{threads}}, {{block}}), programs),
                            plan_launch(scene_for({{resized ? threads - block : threads}}, {{block}}), programs)};
  return median_milliseconds(rounds, [&](int round) {
    const Plan& plan = plans[round % 2];
    const auto summary = std::make_shared<const Summary>(engine.run(*plan.program, *plan.launch, {}).summary);
    if (count({plan.program, plan.launch, summary}).arrays[2].written.count != plan.launch->threads())
      throw Error("The count is wrong.");
  });
}

}  // namespace

void time_plain_kernel() { fmt::print("{}\n", plain_kernel()); }

void measure_gpu_engine(Table& table) {
  const EngineUsed engine = Runner(EngineChoice::automatic).engine();
  if (!engine.gpu) return Table::skip("the GPU engine", engine.note);
  fmt::print("{}\n", engine.note);
  const double plain = plain_kernel();
  const double recorded = recorded_kernel(false);
  const double resized = recorded_kernel(true);
  const auto both = [](double own, double other) { return fmt::format("{:.2f} ms; {:.2f} ms", own, other); };
  table.at_most("vector, 2^28: time over the plain kernel's", recorded / plain, 3, "x", both(recorded, plain));
  Table::state("the same, with new inputs to fill each time", resized / plain, "x", both(resized, plain));
  constexpr std::string_view over_sanitizer = "vector, 2^28: speed over compute-sanitizer's";
  try {
    const double checked = std::stod(output_of(
        {"compute-sanitizer", "--tool", "memcheck", "--log-file", "/dev/null", own_program(), "time-plain-kernel"}));
    table.at_least(over_sanitizer, checked / recorded, 8, "x", both(recorded, checked));
  } catch (const Error& error) {
    Table::skip(over_sanitizer, error.what());
  }
  Viewer viewer(EngineChoice::gpu);
  const double row = viewer.time_slider(scene_for({{Count{1} << 30}}, {{block}}), rounds);
  table.at_most("vector, 2^30: from slider to figure", row, 150, "ms");
  Table::state("image, 3840 x 2160: the same", viewer.time_slider(scene_for({{3840, 2160}, 2}, {{16, 16}, 2}), rounds),
               "ms");
  const double image = viewer.time_slider(scene_for({{32768, 32768}, 2}, {{16, 16}, 2}), rounds);
  table.at_most("image, 32768 x 32768: time over vector's", image / row, 1.5, "x", both(image, row));
  const double volume = viewer.time_slider(scene_for({{1024, 1024, 1024}, 3}, {{8, 8, 8}, 3}), rounds);
  table.at_most("volume, 1024 x 1024 x 1024: time over vector's", volume / row, 1.5, "x", both(volume, row));
  const Scene endless{.source = "__global__ void spin(volatile int* p) { while (p[0] >= 0) {} }",
                      .data = {{Count{1} << 26}},
                      .block = {{block}}};
  table.at_most("stopping 2^26 endless threads", viewer.time_stop(endless), 100, "ms");
  measure_homework_on_gpu(table);
}

}  // namespace gridscope::bench
