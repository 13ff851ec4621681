#pragma once

#include <gtest/gtest.h>

#include <memory>
#include <span>
#include <string>

#include "app/pipeline/runner.hpp"

namespace gridscope::testing {

enum class EngineKind : std::uint8_t {
  cpu,
  /// This is the GPU engine, with the CPU engine executing its rewritten module as a plain kernel.
  recorder_on_cpu,
  gpu,
};

/// The device calls `before_launch` ahead of each kernel. It may throw, as a failing driver does.
std::unique_ptr<gpu::Device> simulated_device(std::function<void()> before_launch = {});

inline auto all_engines() { return ::testing::Values(EngineKind::cpu, EngineKind::recorder_on_cpu, EngineKind::gpu); }

/// Returns a launch of a kernel whose first parameter points to an array with these contents. Any others are zero.
Launch launch_on(const Program& program, Count grid, Count block, std::span<const std::byte> contents);

/// These return nothing if NVIDIA's assembler accepts the PTX, or the program as the GPU engine rewrites it, in the
/// version that the oldest driver gets.
std::string complaints_of_ptxas(const std::string& ptx);
std::string complaints_of_ptxas(const Program& program);

/// Runs each test on the engine that is its parameter, and skips it if that is a GPU and there is none.
class OnEngine : public ::testing::TestWithParam<EngineKind> {
 public:
  static std::string name(const ::testing::TestParamInfo<EngineKind>& info);

 protected:
  void SetUp() override;
  Engine& engine() { return *engine_; }
  /// The trace has detail for every thread.
  Trace trace_of(const Plan& plan) { return trace_on(*engine_, plan); }
  static Trace trace_on(Engine& engine, const Plan& plan);
  /// Runs `launch_on`, and leaves in `contents` what the kernel made of them.
  Summary run_in_place(const Program& program, Count grid, Count block, std::span<std::byte> contents);

 private:
  std::unique_ptr<Engine> engine_;
};

/// Names the first place where two records of one launch differ. The text is empty if they are the same. The values of
/// accesses and of written elements are left out unless `with_values`, as a race leaves those open.
std::string first_difference(const Trace& a, const Trace& b, bool with_values);

/// Runs the test once for each family of processors that this one can stand in for.
void on_each_target(const std::function<void()>& test);

/// The array's elements must be bytes.
void copy_written(const ArrayRecord& array, Bytes& bytes);
std::vector<record::Mark> unpacked(const PackedMarks& marks);

}  // namespace gridscope::testing
