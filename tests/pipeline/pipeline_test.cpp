#include "app/pipeline/pipeline.hpp"

#include <gmock/gmock.h>
#include <future>

#include "app/pipeline/fixes.hpp"
#include "tests/support/engines.hpp"
#include "tests/support/errors.hpp"
#include "tests/support/launches.hpp"

namespace gridscope::testing {
namespace {

using ::testing::HasSubstr;

PipelineState settled(Pipeline& pipeline) {
  for (PipelineState state = pipeline.poll();; state = pipeline.poll()) {
    if (state.settled) return state;
    std::this_thread::sleep_for(std::chrono::milliseconds(2));
  }
}

TEST(Pipeline, ALaunchThatHasJustRunIsNotRunAgain) {
  Pipeline pipeline(EngineChoice::cpu, [] {});
  Scene open = scene_of_source("__global__ void k(int* p) { p[threadIdx.x] = 1; }", 8, 8, 1);
  open.open_block = true;
  pipeline.show(open);
  const PipelineState first = settled(pipeline);
  const Scene as_run = first.plan.value_or(Plan()).scene;
  ASSERT_NE(as_run, open);
  pipeline.show(as_run);
  EXPECT_EQ(settled(pipeline).figure_data->trace.summary, first.figure_data->trace.summary);
}

TEST(Pipeline, TheNewestRequestWinsEvenOverAnEndlessOne) {
  Pipeline pipeline(EngineChoice::cpu, [] {});
  pipeline.show(scene_of({}));
  settled(pipeline);
  Scene endless = scene_of_source("__global__ void k(volatile int* p) { while (*p >= 0) {} }", 1, 1, 1);
  endless.max_steps = std::numeric_limits<Count>::max();
  pipeline.show(endless);
  while (!pipeline.poll().coming_grid) std::this_thread::sleep_for(std::chrono::milliseconds(2));
  EXPECT_FALSE(pipeline.poll().settled);
  for (int n = 1; n <= 50; ++n) pipeline.show(scene_of({"--n", std::to_string(n)}));
  EXPECT_EQ(settled(pipeline).figure_data->launch().data.size.x, 50);
}

TEST(Pipeline, AProblemKeepsTheLastGoodPicture) {
  Pipeline pipeline(EngineChoice::cpu, [] {});
  pipeline.show(scene_of({}));
  const auto good = settled(pipeline).figure_data;
  pipeline.show(scene_of({"--grid", "n/"}));
  const PipelineState state = settled(pipeline);
  EXPECT_EQ(state.figure_data, good);
  EXPECT_EQ(state.problem.value_or(Problem()).blame, Blame::grid);
  EXPECT_THAT(state.problem.value_or(Problem()).sentence, HasSubstr("'n/'"));
  pipeline.show(scene_of({"--n", "5"}));
  EXPECT_FALSE(settled(pipeline).problem);
}

TEST(Pipeline, DetailComesOnDemandAndLeavesTheSummaryAlone) {
  Pipeline pipeline(EngineChoice::cpu, [] {});
  pipeline.show(scene_of({"--n", "1000000"}));
  const auto first = settled(pipeline).figure_data;
  ASSERT_FALSE(first->trace.has_detail(2000));
  pipeline.want_detail(*first, {2000});
  const auto second = settled(pipeline).figure_data;
  EXPECT_EQ(second->trace.detail_of(512'007).value().value_of(0), 512'007);
  EXPECT_EQ(second->trace.summary, first->trace.summary);
}

TEST(Pipeline, IgnoresBlocksThatOnlyAnEarlierPictureHad) {
  Pipeline pipeline(EngineChoice::cpu, [] {});
  pipeline.show(scene_of({}));
  const auto figure_data = settled(pipeline).figure_data;
  pipeline.want_detail(*figure_data, {2000});
  EXPECT_EQ(settled(pipeline).figure_data, figure_data);
}

TEST(Pipeline, GivesTheGridOfALaunchThatIsStillRunning) {
  Pipeline pipeline(EngineChoice::cpu, [] {});
  Scene endless = scene_of_source("__global__ void k(volatile int* p) { while (*p >= 0) {} }", 1, 1, 7);
  endless.max_steps = std::numeric_limits<Count>::max();
  pipeline.show(endless);
  while (!pipeline.poll().coming_grid) std::this_thread::sleep_for(std::chrono::milliseconds(2));
  EXPECT_EQ(pipeline.poll().coming_grid, Dim3{7});
  pipeline.stop();
  EXPECT_FALSE(settled(pipeline).coming_grid);
}

TEST(Pipeline, ALargeLaunchGetsItsRaceCheckAfterItsPicture) {
  Pipeline pipeline(EngineChoice::cpu, [] {});
  pipeline.show(scene_of_source("__global__ void k(int* p) { p[blockIdx.x] = threadIdx.x; }", 300, 256, 300));
  const Report report = settled(pipeline).figure_data->report;
  EXPECT_TRUE(report.not_checked().empty());
  EXPECT_EQ(report.findings.at(0).kind, FindingKind::race);
  EXPECT_EQ(report.findings.at(0).count, 300);
}

EngineSetup with_simulated_gpu(EngineChoice choice, const std::function<void()>& before_launch) {
  EngineSetup setup(choice);
  setup.open_gpu = [before_launch] { return simulated_device(before_launch); };
  return setup;
}

/// 40 elements in two blocks of 32: the second warp has 8 threads inside and 24 outside.
Scene two_warps() { return scene_of({"--n", "40", "--block", "32"}); }

TEST(Pipeline, ANewViewAddsItsAnalysisToTheLaunchThatHasRun) {
  Pipeline pipeline(EngineChoice::cpu, [] {});
  pipeline.show(two_warps());
  const auto mapping = settled(pipeline).figure_data;
  EXPECT_EQ(mapping->analyses.warps, nullptr);
  pipeline.look({.kind = ViewKind::warps});
  const auto warps = settled(pipeline).figure_data;
  ASSERT_NE(warps->analyses.warps, nullptr);
  EXPECT_EQ(warps->analyses.warps->plain_warps, 1);
  EXPECT_EQ(warps->trace.summary, mapping->trace.summary);
  pipeline.look({.kind = ViewKind::warps});
  EXPECT_TRUE(pipeline.poll().settled);
}

/// Its pipeline runs on a simulated GPU, so that a test can act in the middle of a stage.
class PipelineOnDevice : public ::testing::Test {
 protected:
  /// The pipeline's thread calls this once. Set it while the pipeline is settled.
  std::function<void()> at_next_launch;
  Pipeline pipeline{with_simulated_gpu(EngineChoice::automatic,
                                       [this] {
                                         if (at_next_launch) std::exchange(at_next_launch, nullptr)();
                                       }),
                    [] {}};
};

TEST_F(PipelineOnDevice, AViewThatIsChosenDuringTheRunIsInTheFirstPicture) {
  at_next_launch = [&] { pipeline.look({.kind = ViewKind::warps}); };
  pipeline.show(two_warps());
  while (!pipeline.poll().figure_data) std::this_thread::yield();
  EXPECT_NE(pipeline.poll().figure_data->analyses.warps, nullptr);
  EXPECT_TRUE(settled(pipeline).engine.gpu);
}

TEST_F(PipelineOnDevice, AnAnalysisGivesWayToAnotherViewAndHasNotFailed) {
  pipeline.show(two_warps());
  settled(pipeline);
  at_next_launch = [&] { pipeline.look({.kind = ViewKind::warps}); };
  pipeline.look({.kind = ViewKind::memory});
  const auto warps = settled(pipeline).figure_data;
  EXPECT_NE(warps->analyses.warps, nullptr);
  EXPECT_FALSE(warps->report.accesses);
  EXPECT_FALSE(warps->analyses.failed);

  pipeline.look({.kind = ViewKind::memory});
  EXPECT_EQ(settled(pipeline).figure_data->report.accesses.value_or(AccessRows()).size(), 3);
}

TEST_F(PipelineOnDevice, AnAnalysisThatTheUserStopsIsNotStartedAgain) {
  pipeline.show(two_warps());
  settled(pipeline);
  at_next_launch = [&] { pipeline.stop(); };
  pipeline.look({.kind = ViewKind::memory});
  const PipelineState stopped = settled(pipeline);
  EXPECT_THAT(stopped.figure_data->analyses.failure, HasSubstr("This was stopped."));
  EXPECT_FALSE(stopped.problem);
  pipeline.look({.kind = ViewKind::memory});
  EXPECT_TRUE(pipeline.poll().settled);
}

TEST(Pipeline, FixesGiveWayToAViewAndAreTriedAfterIt) {
  std::optional<Pipeline> pipeline;
  // For each launch on the device after the first picture: whether the picture had the view's analysis by then.
  std::vector<bool> had_analysis;
  pipeline.emplace(with_simulated_gpu(EngineChoice::automatic,
                                      [&] {
                                        const auto figure_data = pipeline->poll().figure_data;
                                        if (!figure_data) return;
                                        had_analysis.push_back(figure_data->analyses.warps != nullptr);
                                        pipeline->look({.kind = ViewKind::warps});
                                      }),
                   [] {});
  pipeline->show(scene_of({"--n", "40", "--block", "32", "--no-guard"}));
  const auto figure_data = settled(*pipeline).figure_data;
  ASSERT_FALSE(had_analysis.empty());
  EXPECT_FALSE(had_analysis.front());
  EXPECT_TRUE(had_analysis.back());
  EXPECT_EQ(figure_data->report.findings.at(0).fix.value_or(Change()).title, "Switch the boundary check on");
}

TEST_F(PipelineOnDevice, ALaunchThatFailsOnTheGpuRunsOnTheCpuAndTheNextOnTheGpuAgain) {
  at_next_launch = [] { throw Error("The card is full."); };
  pipeline.show(two_warps());
  const PipelineState fallen = settled(pipeline);
  EXPECT_FALSE(fallen.problem);
  EXPECT_FALSE(fallen.engine.gpu);
  EXPECT_EQ(fallen.engine.note, "The card is full.");
  EXPECT_EQ(fallen.figure_data->report.counts.threads(is_filtered).count, 24);

  pipeline.show(scene_of({"--n", "41", "--block", "32"}));
  const PipelineState next = settled(pipeline);
  EXPECT_TRUE(next.engine.gpu);
  EXPECT_EQ(next.figure_data->report.counts.threads(is_filtered).count, 23);
}

TEST(Pipeline, WithTheGpuChosenItsFailureIsTheProblem) {
  EngineSetup setup = with_simulated_gpu(EngineChoice::gpu, [] { throw Error("The card is full."); });
  const auto problem = [&] {
    Pipeline pipeline(setup, [] {});
    pipeline.show(two_warps());
    return settled(pipeline).problem.value_or(Problem()).sentence;
  };
  EXPECT_EQ(problem(), "The card is full.");
  setup.open_gpu = []() -> std::unique_ptr<gpu::Device> { throw Error("There is no card."); };
  EXPECT_EQ(problem(), "The GPU engine cannot run. There is no card.");
}

TEST(Runner, EnginesWithOneSetupShareItsMemory) {
  // This launch needs 3 × (4 + 1 + 1/128) + 1 + 1/32 bytes for each of 102,400 threads: 1.6 MB.
  const Plan plan = plan_of(scene_of({"--n", "102400"}));
  const EngineSetup setup(EngineChoice::cpu, 2'000'000);
  std::optional<MemoryBudget> other_run(std::in_place, *plan.launch, setup.budget);
  other_run->reserve(SparseArrays::whole, {});

  std::stop_source stop;
  auto stopped = std::async(std::launch::async, [&] { Runner(setup).run(plan, {.stop = stop.get_token()}); });
  auto waiting = std::async(std::launch::async, [&] { return Runner(setup).run(plan); });
  EXPECT_EQ(run_of(two_warps()).report.counts.threads(is_active).count, 40);
  EXPECT_EQ(Runner(setup).run(plan_of(two_warps())).report.counts.threads(is_active).count, 40);
  EXPECT_THAT(complaint_of([&] { MemoryBudget(*plan.launch, setup.budget).take(1'000'000); }),
              HasSubstr("Another launch is using part of it."));
  stop.request_stop();
  EXPECT_THROW(stopped.get(), Cancelled);
  EXPECT_EQ(waiting.wait_for(std::chrono::seconds(0)), std::future_status::timeout);

  other_run.reset();
  EXPECT_EQ(waiting.get().report.counts.threads(is_active).count, 102'400);
  EXPECT_EQ(MemoryBudget(*plan.launch, setup.budget).left(), 2'000'000);
}

/// Asks for a stop as soon as it has been given this many different sources.
struct CompilerThatIsStopped final : Compiler {
  explicit CompilerThatIsStopped(std::size_t count) : stop_at(count) {}

  std::shared_ptr<const Program> compile(const std::string& source, const std::string& kernel,
                                         const std::stop_token& stop) override {
    sources.insert(source);
    if (sources.size() == stop_at) user.request_stop();
    std::shared_ptr<const Program> program = programs.compile(source, kernel, stop);
    EXPECT_FALSE(user.stop_requested()) << "The compile went on after the stop.";
    return program;
  }
  std::shared_ptr<const Program> load(const std::string& ptx, const std::string& kernel) override {
    return programs.load(ptx, kernel);
  }
  Optimised optimise(const Program& /*program*/, int /*capability*/, const std::stop_token& /*stop*/) override {
    throw Cancelled();
  }
  std::shared_ptr<const Syntax> parse(const std::string& source, const std::stop_token& stop) override {
    return programs.parse(source, stop);
  }

  std::size_t stop_at;
  std::set<std::string> sources;
  std::stop_source user;
  ProgramCache programs;
};

TEST(Compiles, ForAGridOrAnArraysSizeCanBeStopped) {
  for (const Scene& scene : {scene_of({"--grid", "(n+255)/256"}), scene_of({"--array", "C=2*n"})}) {
    CompilerThatIsStopped compiler(2);
    EXPECT_THROW(
        plan_launch(as_edited(scene, compiler, compiler.user.get_token()), compiler, compiler.user.get_token()),
        Cancelled);
  }
}

TEST(Compiles, ForAFixCanBeStopped) {
  const Plan plan = plan_of(scene_of({"--no-guard"}));
  Runner runner(EngineChoice::cpu);
  Report report = runner.run(plan).report;
  CompilerThatIsStopped compiler(1);
  EXPECT_THROW(add_fixes(plan, report, runner, compiler, compiler.user.get_token()), Cancelled);
}

TEST(Runner, ABlockThatReadsWhatAnotherWroteIsNotRunAlone) {
  Runner runner(EngineChoice::cpu);
  Scene scene = scene_of_source("__global__ void k(int* count) { int ticket = atomicAdd(count, 1); }", 1, 256, 400);
  scene.fills["count"] = "zero";
  LaunchRun run = runner.run(plan_of(scene));
  runner.add_detail(run, {60});
  // Alone, the block would draw the first tickets; in the whole launch, block 59 runs ahead of it on the same core.
  EXPECT_GE(run.trace.detail_of(Count{60} * 256).value().value_of(0), 256);
}

}  // namespace
}  // namespace gridscope::testing
