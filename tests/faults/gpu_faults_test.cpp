// These tests cover a GPU that is full, or lost.

#include <gmock/gmock.h>

#include "app/analysis/text/explanation.hpp"
#include "tests/support/engines.hpp"
#include "tests/support/errors.hpp"
#include "tests/support/pictures.hpp"

namespace gridscope::testing {
namespace {

using ::testing::HasSubstr;

/// This launch's output is large enough to stay on the card.
Plan large_plan() { return plan_of(scene_of({"--n", "1e7"})); }

TEST(LostValues, AreDrawnAsUnknownAndTheElementSaysWhy) {
  struct Lost final : Contents {
    void read(Count /*offset*/, std::span<std::byte> /*into*/) const override { throw Error("The card is gone."); }
  };
  const Scene scene = scene_of({"--n", "8", "--block", "4"});
  LaunchRun run = run_of(scene);
  Summary summary = CpuEngine().run(*run.trace.program, *run.trace.launch, {}).summary;
  summary.arrays.at(2).contents = std::make_shared<Lost>();
  run.trace.summary = std::make_shared<const Summary>(std::move(summary));
  EXPECT_THAT(explain_element(run.trace, 2, 0, {}).verdict.at(0).text, HasSubstr("lost. The card is gone."));
  const Layout layout = layout_of(make_figure_data(run.trace, run.report), {.element_labels = ElementLabels::value});
  EXPECT_EQ(std::ranges::count_if(layout.figure,
                                  [](const auto& shape) {
                                    const Text* text = std::get_if<Text>(&shape);
                                    return text != nullptr && plain(*text) == "?";
                                  }),
            8);
}

using GpuFaults = OnEngine;

TEST_P(GpuFaults, WithItsMemoryTakenTheLaunchGoesToTheCpuAndThenBack) {
  Runner runner(EngineChoice::automatic);
  Runner insisting(EngineChoice::gpu);
  const std::unique_ptr<gpu::Device> other = gpu::open_cuda_device();
  std::vector<gpu::Buffer> taken;
  for (Count bytes = Count{1} << 32; bytes >= Count{1} << 20;) {
    try {
      taken.emplace_back(*other, bytes, gpu::Buffer::Start::unset);
    } catch (const Error&) {
      bytes /= 2;
    }
  }
  const LaunchRun run = runner.run(large_plan());
  EXPECT_FALSE(run.engine.gpu);
  EXPECT_THAT(run.engine.note, HasSubstr("out of memory"));
  EXPECT_EQ(run.report.counts.threads(is_active).count, 10'000'000);
  EXPECT_THAT(complaint_of([&] { insisting.run(large_plan()); }), HasSubstr("out of memory"));
  taken.clear();
  other->wait();
  EXPECT_TRUE(runner.run(large_plan()).engine.gpu);
}

/// A trap ends the context for the whole process.
void lose_the_context_and_go_on() {
  Runner runner(EngineChoice::automatic);
  const LaunchRun before = runner.run(large_plan());
  const std::unique_ptr<gpu::Device> other = gpu::open_cuda_device();
  const std::string ptx = ".version 9.0\n.target sm_75\n.address_size 64\n.visible .entry k() { trap; }";
  other->launch({ptx, "k", {1}, {1}, 0, {}});
  complaint_of([&] { other->wait(); });
  const LaunchRun after = runner.run(large_plan());
  std::cerr << fmt::format(
      "{} Then {} ran on the {}. {}", explain_element(before.trace, 2, 5'000'000, {}).verdict.at(0).text,
      after.report.counts.threads(is_active).count, after.engine.gpu ? "GPU" : "CPU", after.engine.note);
}

TEST_P(GpuFaults, AfterALostContextLaunchesGoToTheCpu) {
  GTEST_FLAG_SET(death_test_style, "threadsafe");
  EXPECT_EXIT((lose_the_context_and_go_on(), std::_Exit(0)), ::testing::ExitedWithCode(0),
              "Its value is lost. The NVIDIA driver could not .* Then 10000000 ran on the CPU. The NVIDIA driver");
}

INSTANTIATE_TEST_SUITE_P(On, GpuFaults, ::testing::Values(EngineKind::gpu), OnEngine::name);

}  // namespace
}  // namespace gridscope::testing
