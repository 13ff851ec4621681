#include "tests/support/engines.hpp"

#include <hwy/targets.h>

#include <cstring>

#include "app/analysis/text/names.hpp"
#include "app/engine/gpu/ptx_version.hpp"
#include "app/engine/gpu/rewrite.hpp"
#include "app/platform/process/process.hpp"

namespace gridscope::testing {
namespace {

std::string thread_difference(const Trace& a, const Trace& b, Count thread, bool with_values) {
  if (a.flags_of(thread) != b.flags_of(thread))
    return fmt::format("flags {} and {}", a.flags_of(thread), b.flags_of(thread));
  const std::optional<ThreadDetail> first = a.detail_of(thread);
  const std::optional<ThreadDetail> second = b.detail_of(thread);
  if (!first || !second) return first || second ? "whether it has detail" : "";
  if (*first->header != *second->header) return "blockIdx, threadIdx or the number of events";
  if (!std::ranges::equal(first->values, second->values)) return "a variable";
  for (std::size_t i = 0; i < first->events.size(); ++i) {
    record::Event event = first->events[i];
    const record::Event& other = second->events[i];
    if (!with_values && event.kind == record::EventKind::access) event.b = other.b;
    if (event != other)
      return fmt::format("event {}: {:#x}, {:#x} and {:#x}, {:#x}", i, event.a, event.b, other.a, other.b);
  }
  return "";
}

}  // namespace

void on_each_target(const std::function<void()>& test) {
  for (const std::int64_t target : {HWY_AVX3, HWY_AVX2, HWY_SSE2}) {
    if ((hwy::SupportedTargets() & target) == 0) continue;
    SCOPED_TRACE(hwy::TargetName(target));
    hwy::SetSupportedTargetsForTest(target);
    test();
    hwy::SetSupportedTargetsForTest(0);
  }
}

void copy_written(const ArrayRecord& array, Bytes& bytes) {
  array.marks.for_each_kind({0, bytes.size()}, [&](record::Mark kind, const Range& run) {
    if (!record::was_written(kind)) return;
    ZeroedArray<std::byte> written(run.end - run.begin);
    array.contents->read(run.begin, written.span());
    bytes.write(run.begin, written.span());
  });
}

std::vector<record::Mark> unpacked(const PackedMarks& marks) {
  std::vector<record::Mark> all(marks.size());
  for (Count i = 0; i < marks.size(); ++i) all[i] = marks[i];
  return all;
}

Launch launch_on(const Program& program, Count grid, Count block, std::span<const std::byte> contents) {
  const Array data{
      .region = record::first_allocation_region, .shape = {{std::ssize(contents)}}, .initial = Bytes(contents)};
  Launch launch{.grid = {{grid}},
                .block = {{block}},
                .arguments = std::vector<std::byte>(program.code.argument_bytes),
                .arrays = {data},
                .max_steps = 100'000};
  const std::uint64_t address = record::address_of(data.region);
  std::memcpy(&launch.arguments.at(0), &address, sizeof address);
  add_symbols(program.code, launch);
  return launch;
}

std::string complaints_of_ptxas(const std::string& ptx) {
  // The assembler checks the PTX before it optimises, and optimising takes most of its time. It refuses whatever is
  // newer than the version that the PTX states.
  const ProcessResult result = run_process(
      {GRIDSCOPE_PTXAS, "--gpu-name=sm_75", "--opt-level=0", "--warning-as-error", "--output-file=/dev/null", "-"},
      gpu::for_driver(ptx, gpu::oldest_driver), std::chrono::minutes(1));
  return result.status == 0 ? "" : "ptxas failed: " + result.err;
}

std::string complaints_of_ptxas(const Program& program) {
  const gpu::RecorderText recorder;
  const std::vector<IndexAxis> index = {{0, 1}};
  return complaints_of_ptxas(gpu::rewrite(program, index, {.detailed = true, .counts_requests = true}, recorder)) +
         complaints_of_ptxas(gpu::rewrite(program, index, {}, recorder));
}

std::string OnEngine::name(const ::testing::TestParamInfo<EngineKind>& info) {
  return std::array{"Cpu", "RecorderOnCpu", "Gpu"}[static_cast<std::size_t>(info.param)];
}

void OnEngine::SetUp() {
  if (GetParam() == EngineKind::cpu) engine_ = std::make_unique<CpuEngine>();
  if (GetParam() == EngineKind::recorder_on_cpu) engine_ = std::make_unique<GpuEngine>(simulated_device());
  if (GetParam() != EngineKind::gpu) return;
  try {
    engine_ = std::make_unique<GpuEngine>(gpu::open_cuda_device());
  } catch (const Error& error) {
    GTEST_SKIP() << error.what();
  }
}

Trace OnEngine::trace_on(Engine& engine, const Plan& plan) {
  Record record = engine.run(*plan.program, *plan.launch, {block_range(*plan.launch, 0, Count{1} << 16)});
  return {plan.program,
          plan.launch,
          std::make_shared<Summary>(std::move(record.summary)),
          {std::make_shared<Detail>(std::move(record.detail))}};
}

Summary OnEngine::run_in_place(const Program& program, Count grid, Count block, std::span<std::byte> contents) {
  Summary summary = engine_->run(program, launch_on(program, grid, block, contents), {}).summary;
  Bytes after(contents);
  copy_written(summary.arrays[0], after);
  after.read(0, contents);
  return summary;
}

std::string first_difference(const Trace& a, const Trace& b, bool with_values) {
  const Launch& launch = *a.launch;
  for (Count thread = 0; thread < launch.threads(); ++thread) {
    const std::string difference = thread_difference(a, b, thread, with_values);
    if (!difference.empty()) return thread_name(launch, thread) + ": " + difference;
  }
  for (std::size_t i = 0; i < launch.arrays.size(); ++i) {
    for (Count element = 0; element < a.summary->arrays[i].marks.size(); ++element) {
      const bool compare_value = with_values && element < launch.arrays[i].elements();
      if (a.mark_of(i, element) != b.mark_of(i, element))
        return "the mark of " + element_name(launch.arrays[i], element);
      if (compare_value && a.final_bits(i, element) != b.final_bits(i, element)) {
        return "the value of " + element_name(launch.arrays[i], element);
      }
    }
  }
  if (unpacked(a.summary->divergent) != unpacked(b.summary->divergent)) return "which warps diverge";
  if (a.summary->divergent_warps != b.summary->divergent_warps) return "a condition's divergent warps";
  if (a.summary->tallies != b.summary->tallies) return "a condition's counts";
  if (a.summary->printf_calls != b.summary->printf_calls) return "the number of calls of printf";
  if (a.summary->printed != b.summary->printed) return "what was printed";
  return a.summary->faults == b.summary->faults ? "" : "a fault";
}

}  // namespace gridscope::testing
