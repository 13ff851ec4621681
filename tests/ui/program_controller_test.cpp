// These tests open source files in the controller. Each build of a program takes seconds, so each test checks a lot.

#include <gmock/gmock.h>

#include "app/scene/files/lessons.hpp"
#include "app/ui/state/program_status.hpp"
#include "tests/ui/controller_fixture.hpp"

namespace gridscope::testing {
namespace {

/// Two launches fill half of `a` each, and the third has `blocks` blocks for it.
std::string halves_then_twice(int blocks, std::string_view ending = "") {
  return fmt::format(R"(#include <cstdio>
__global__ void fill(int* a, int start) {{ a[start + threadIdx.x] = 1; }}
__global__ void twice(const int* a, int* b, int n) {{
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i < n) b[i] = 2 * a[i];
}}
int main(int argc, char** argv) {{
  int *a, *b;
  cudaMalloc(&a, 400);
  cudaMalloc(&b, 400);
  fill<<<1, 50>>>(a, 0);
  fill<<<1, 50>>>(a, 50);
  twice<<<{}, 32>>>(a, b, 100);
  cudaFree(a); cudaFree(b); {}
}})",
                     blocks, ending);
}

class ProgramController : public Controller {
 protected:
  ui::Opening opening_of(const std::string& source) {
    write_file(path("mine.cu"), source);
    return {open_document(path("mine.cu")), EngineChoice::cpu, path("mine.cu")};
  }
  void run_until(const std::function<bool()>& done) {
    for (frame(); !done(); frame()) std::ignore = news_.try_acquire_for(std::chrono::milliseconds(5));
  }
  ui::ProgramStatus status() const { return ui::status_of(workspace().program); }
  std::string origin() const { return status().origin + status().detail; }
  const Findings& findings() const { return workspace().results.figure_data->report.findings; }
};

TEST_F(ProgramController, OpensOnTheLaunchWithAFindingAndKeepsItWhenTheFileIsSaved) {
  start(opening_of(halves_then_twice(3)));
  EXPECT_EQ(origin(), "main's launch at line 13");
  EXPECT_EQ(status().severity, Severity::warning);
  EXPECT_EQ(findings().front().kind, FindingKind::uncovered);
  EXPECT_FALSE(workspace().can_undo);

  // By itself, this launch would leave half of its array out.
  send(ui::ChooseLaunch{0});
  EXPECT_THAT(findings(), ::testing::IsEmpty());
  EXPECT_THAT(status().remarks.at(0).text, ::testing::StartsWith("The launch at line 13 has a warning."));
  send(ui::FileAction::undo);
  EXPECT_EQ(origin(), "main's launch at line 13");

  send(ui::Edit{[](Document& document) { document.scene.block.size.x = 25; }});
  EXPECT_EQ(origin(), "What if: your sizes, not main's");
  const Scene before = workspace().scene;
  write_file(path("mine.cu"), halves_then_twice(4, "cudaFree(b);"));
  run_until([&] { return workspace().program.running(); });
  EXPECT_EQ(workspace().scene, before);
  EXPECT_TRUE(workspace().program.picture_is_stale);
  EXPECT_EQ(status().verdict, "");
  settle();
  EXPECT_EQ(workspace().results.plan->launch->threads(), 4 * 25);
  EXPECT_EQ(status().severity, Severity::error);
  EXPECT_THAT(status().remarks.at(0).text, ::testing::StartsWith("The host code has an error at line 14."));
  EXPECT_EQ(workspace().mode, ui::Mode::timeline);
  send(status().offer->command);
  EXPECT_EQ(origin(), "main's launch at line 13");

  // The work that is kept, and the scene that is saved, have the launch and run nothing.
  choose_file(ui::FileAction::save_as, path("launch.toml"));
  start({.document = load_document("vector"), .engine = EngineChoice::cpu, .resume = true});
  EXPECT_EQ(origin(), "Earlier launch: from an earlier run of main");
  EXPECT_FALSE(workspace().program.session);
  send(ui::OpenPath{path("launch.toml")});
  EXPECT_TRUE(workspace().program.can_run);
  EXPECT_FALSE(workspace().program.session);
}

TEST_F(ProgramController, AsksForArgumentsAndInputAndLeavesAChangedSceneAlone) {
  start(opening_of(R"(#include <cstdio>
#include <cstdlib>
__global__ void k(int* a) { a[blockIdx.x * blockDim.x + threadIdx.x] = 1; }
int main(int argc, char** argv) {
  int threads, *a;
  if (argc < 2 || scanf("%d", &threads) != 1) return puts("Usage: mine BLOCKS"), 1;
  cudaMalloc(&a, atoi(argv[1]) * threads * 4);
  k<<<atoi(argv[1]), threads>>>(a);
  cudaFree(a);
})"));
  EXPECT_EQ(origin(), "Assumed launch: main wants arguments");
  EXPECT_THAT(status().remarks.at(0).text, ::testing::EndsWith("It printed: Usage: mine BLOCKS"));
  EXPECT_TRUE(workspace().program.may_want_input);

  send(ui::Edit{[](ui::Workspace& next) {
    next.program.arguments = "3";
    next.program.input = "7";
  }});
  controller_->carry_out(ui::Action::run_program_again);
  send(new_n(512));
  EXPECT_EQ(workspace().program.rights, Rights::confined);
  EXPECT_EQ(n(), 512);
  EXPECT_EQ(origin(), "Assumed launch: not one of main's");
  send(status().offer->command);
  EXPECT_EQ(n(), 21);
  send(ui::FileAction::undo);
  EXPECT_EQ(n(), 512);
}

TEST_F(ProgramController, RunsNoPastedTextAndNoFileThatIsNotToRun) {
  ui::Opening opening = opening_of(halves_then_twice(3));
  opening.run_main = false;
  start(opening);
  EXPECT_EQ(origin(), "Assumed launch: main has not run");
  write_file(path("mine.cu"), halves_then_twice(4));
  run_until([&] { return workspace().scene.source == halves_then_twice(4); });
  settle();
  EXPECT_FALSE(workspace().program.session);

  send(ui::EditSource{halves_then_twice(5), true});
  EXPECT_TRUE(workspace().program.can_run);
  EXPECT_FALSE(workspace().program.session);
}

TEST(ProgramStatus, SaysWhyMainHasNotRunAndOffersACompilerOnlyWhereItWouldThenRun) {
  ui::ProgramState program{.can_run = true, .lacks_toolchain = true};
  EXPECT_EQ(std::get<ui::Action>(status_of(program).remarks.at(0).offer.value().command),
            ui::Action::install_toolchain);
  program.why_not_confinable = "There is no Landlock.";
  const std::vector<ui::Remark> remarks = status_of(program).remarks;
  ASSERT_EQ(remarks.size(), 1);
  EXPECT_EQ(remarks[0].text, "main did not run by itself. There is no Landlock.");
  EXPECT_FALSE(remarks[0].offer);
}

TEST_F(ProgramController, WithoutMainOpensOnTheFirstKernelWithAnError) {
  start(
      opening_of("__global__ void good(int* a) { a[threadIdx.x] = 1; }\n"
                 "__global__ void bad(int* a) { a[threadIdx.x] = *(int*)nullptr; }"));
  EXPECT_EQ(workspace().results.plan->program->name, "bad");
  EXPECT_FALSE(workspace().can_undo);
}

TEST_F(ProgramController, ARemedyChoosesTheSizesAfreshAndCanBeUndone) {
  const std::string slide =
      "1: __global__ void k(int* a) {\n2:   int i = blockIdx.x * blockDim.x + threadIdx.x;\n"
      "3:   if (i < N) a[i] = 1;\n4: }";
  start(opening_of(slide));
  send(ui::Action::apply_remedy);
  EXPECT_FALSE(workspace().problem());
  EXPECT_EQ(n(), 1024);
  send(ui::FileAction::undo);
  EXPECT_EQ(workspace().scene.source, slide);
  EXPECT_EQ(workspace().problem()->remedy->title, "Remove the line numbers, and define N as 1024");
}

}  // namespace
}  // namespace gridscope::testing
