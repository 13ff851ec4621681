#pragma once

#include <gtest/gtest.h>

#include <memory>

#include "app/pipeline/runner.hpp"

namespace gridscope::testing {

enum class EngineKind : std::uint8_t {
  cpu,
  /// The GPU engine, with the CPU engine executing its rewritten module as a plain kernel.
  recorder_on_cpu,
  gpu,
};

std::unique_ptr<gpu::Device> simulated_device();

/// Runs each test on the engine that is its parameter, and skips it if that is a GPU and there is none.
class OnEngine : public ::testing::TestWithParam<EngineKind> {
 public:
  static std::string name(const ::testing::TestParamInfo<EngineKind>& info);

 protected:
  void SetUp() override;
  Engine& engine() { return *engine_; }
  /// With detail for every thread.
  Trace trace_of(const Plan& plan) { return trace_on(*engine_, plan); }
  static Trace trace_on(Engine& engine, const Plan& plan);

 private:
  std::unique_ptr<Engine> engine_;
};

/// Names the first place where two records of one launch differ; empty if they are the same. The values of accesses and
/// of written elements are left out unless `with_values`, as a race leaves those open.
std::string first_difference(const Trace& a, const Trace& b, bool with_values);

}  // namespace gridscope::testing
