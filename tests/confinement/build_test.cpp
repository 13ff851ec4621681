// These tests build programs confined.

#include <linux/filter.h>
#include <linux/seccomp.h>
#include <sys/prctl.h>
#include <sys/wait.h>
#include <unistd.h>

#include <csignal>

#include "app/host/launch_scene.hpp"
#include "app/platform/process/child.hpp"
#include "tests/confinement/homework.hpp"

namespace gridscope::testing {
namespace {

using ::testing::HasSubstr;
using ::testing::Not;
using ConfinedBuild = Homework;

/// Does the work on a thread for which a system call does not exist, nor for the processes that the thread starts.
void without_call(unsigned call, const std::function<void()>& work) {
  const std::jthread thread([&] {
    std::array<sock_filter, 4> code = {{BPF_STMT(BPF_LD | BPF_W | BPF_ABS, offsetof(seccomp_data, nr)),
                                        BPF_JUMP(BPF_JMP | BPF_JEQ | BPF_K, call, 0, 1),
                                        BPF_STMT(BPF_RET | BPF_K, SECCOMP_RET_ERRNO | ENOSYS),
                                        BPF_STMT(BPF_RET | BPF_K, SECCOMP_RET_ALLOW)}};
    const sock_fprog filter{code.size(), code.data()};
    ASSERT_TRUE(prctl(PR_SET_NO_NEW_PRIVS, 1, 0, 0, 0) == 0 &&
                prctl(PR_SET_SECCOMP, SECCOMP_MODE_FILTER, &filter) == 0);
    work();
  });
}

TEST_F(ConfinedBuild, DoesNotStartWhereItCannotBeConfined) {
  const Sources sources = source("main.c", "#include <stdio.h>\nint main() { puts(\"ran\"); }");
  constexpr unsigned landlock_create_ruleset = 444;
  constexpr unsigned landlock_restrict_self = 446;
  for (const unsigned call : {landlock_create_ruleset, landlock_restrict_self}) {
    without_call(call, [&] {
      const Outcome ran = run({.sources = sources, .confined = true});
      EXPECT_EQ(ran.ending, Ending::not_built);
      EXPECT_EQ(ran.trouble, why_not_confinable());
      EXPECT_THAT(ran.trouble, HasSubstr("no working Landlock"));
      EXPECT_EQ(ran.output, "");
      // The helper refuses by itself too.
      EXPECT_THROW(Build(sources, forwarded_calls(), {}), Error);
    });
  }
  without_call(landlock_create_ruleset, [&] { EXPECT_EQ(run({.sources = sources}).output, "ran\n"); });
}

TEST_F(ConfinedBuild, EndsWithAllItsToolsWhenItsStarterIsKilled) {
  // The test adopts the processes that lose their parents, and so learns how they end.
  ASSERT_EQ(prctl(PR_SET_CHILD_SUBREAPER, 1), 0);
  const pid_t starter = fork();
  if (starter == 0) {
    Child({.program = "/bin/sh",
           .arguments = {"sh", "-c", "(echo started; sleep 20) & wait"},
           .on_output = [](std::string_view) { raise(SIGKILL); },
           .confinement =
               Confinement{
                   .role = Confinement::Role::tool, .scratch = folder_.path(), .time_limit = std::chrono::minutes(1)}},
          {})
        .wait();
    _exit(0);
  }
  int ended = 0;
  for (int status = 0; wait(&status) > 0; ++ended) EXPECT_EQ(WTERMSIG(status), SIGKILL);
  EXPECT_GE(ended, 2);
}

TEST_F(ConfinedBuild, ReadsNoSecret) {
  const std::string secret = "\"s3cret\"\n";
  const std::string header = file("../../private/key.h", secret);
  for (const char* name : {"../key.txt", ".key.h", "../.private/key.h"}) file(name, secret);
  std::filesystem::create_symlink(header, path("link.h"));
  std::filesystem::create_symlink("../key.txt", path("data.h"));
  std::filesystem::create_directory_symlink("../.private", path("folder"));
  const std::string from_root = "../../../../../../../../../../../.." + header;
  std::string all;
  for (const std::string& name : std::vector<std::string>{header, from_root, "../key.txt", ".key.h",
                                                          "../.private/key.h", "link.h", "data.h", "folder/key.h"}) {
    const std::string include = fmt::format("#include \"{}\"\n", name);
    const Outcome ran = run({.sources = source("main.c", include), .confined = true});
    EXPECT_THAT(ran.trouble, ::testing::EndsWith("which its build may not read.")) << name;
    all += "puts(\n" + include + ");\n";
  }
  const std::string binary = fmt::format(
      "#include <stdio.h>\nasm(\".data; text: .incbin \\\"{}\\\"; .byte 0; .text\");\nextern char text[];\n", header);
  const Outcome embedded = run({.sources = source("main.c", binary + "int main() { puts(text); }"), .confined = true});
  EXPECT_EQ(embedded.ending, Ending::not_built);
  EXPECT_THAT(embedded.trouble, HasSubstr("file not found"));
  const Outcome quoted = run({.sources = source("main.c", "#line 1 \"" + header + "\"\nnonsense;"), .confined = true});
  EXPECT_THAT(quoted.trouble, Not(HasSubstr("s3cret")));

  const Outcome trusted = run({.sources = source("main.c", binary + "int main() { puts(text);\n" + all + "}")});
  EXPECT_EQ(std::ranges::count(trusted.output, '3'), 9) << trusted.trouble;
}

TEST_F(ConfinedBuild, ShowsNoFileThatTheCodeOnlyNamesAndKeepsItsFindingsAtTheTimeLimit) {
  const std::string secret = file("../secret.cu", "// s3cret\n");
  const Sources sources =
      source("main.cu", fmt::format(R"(__global__ void spin(volatile int* a) {{ while (*a != 2) {{}} }}
__global__ void k(int* a);
int main() {{
  int* a;
  cudaMalloc(&a, 4);
  k<<<1, 2>>>(a);
  spin<<<1, 1>>>(a);
}}
#line 1 "{}"
__global__ void k(int* a) {{ a[threadIdx.x] = 1; }})",
                                    secret));
  const Outcome ran =
      run({.sources = sources, .max_steps = max_threads, .confined = true, .time_limit = std::chrono::seconds(2)});
  EXPECT_EQ(ran.ending, Ending::stopped);
  EXPECT_EQ(ran.trouble, "The program was stopped in its launch at main.cu:7, as it came to the time limit of 2 s.");
  ASSERT_EQ(ran.launches.size(), 1U);
  EXPECT_EQ(ran.findings_of(Severity::error), 1);
  EXPECT_EQ(ran.launches[0].file, secret);
  EXPECT_EQ(ran.launches[0].checked.plan.scene.source, "");
  EXPECT_EQ(sources.text_of(secret), "");
}

TEST_F(ConfinedBuild, TakesHomeworkAsItsMakefileWould) {
  file("../common/common.h", "#include \"deeper/size.h\"\n");
  file("../common/deeper/size.h", "#define SIZE 4\n");
  const std::string kernel = "__global__ void fill(int* a) { a[threadIdx.x] = 7; }\n";
  file("../include/fill.cuh", kernel);
  file("device.cu", R"(#include <fill.cuh>
int twice(int value);
int filled(int size) { int* a; cudaMallocManaged(&a, 4 * size); fill<<<1, size>>>(a); cudaDeviceSynchronize(); return twice(*a); })");
  file("maths.cpp", "int twice(int value) { return 2 * value; }");
  file("prototypes.cpp", "int twice(int value);\n#error This file is not needed.");
  file("other.cpp", "int twice(int value) { return 0; }\nint main() {}");
  file("results/sum.txt", "old");
  file("log.txt", "old");
  const Sources sources = source("main.cpp", R"(#include <conio.h>
#include <cublas_v2.h>
#include <omp.h>
#include <cstdlib>
#include <fstream>
#include "../common/common.h"
#include "../lost/timer.h"
int filled(int size);
int main() {
  int threads = 0;
#pragma omp parallel num_threads(3) reduction(+ : threads)
  ++threads;
  system("pause");
  printf("%d %d %d", threads, filled(SIZE), std::ofstream("results/sum.txt").good() && std::ofstream("log.txt").good());
})");
  const Outcome ran = run({.sources = sources, .confined = true});
  EXPECT_EQ(ran.output, "3 14 1") << ran.trouble;
  ASSERT_EQ(ran.launches.size(), 1U);
  EXPECT_EQ(ran.launches[0].site.text(), "device.cu:3");
  ProgramCache programs;
  EXPECT_EQ(scene_of(ran.launches[0], sources, programs).source, kernel);
  EXPECT_EQ(read_file(path("results/sum.txt")) + read_file(path("log.txt")), "oldold");
}

TEST_F(ConfinedBuild, SaysInItsFirstLineWhyItFails) {
  file("one.c", "int twin(void) { return 1; }");
  file("two.c", "int twin(void) { return 2; }");
  file("../include/either.h", "#define EITHER 1");
  file("../common/either.h", "#define EITHER 2");
  for (const auto& [name, text, start] : std::to_array<std::array<std::string, 3>>({
           {"a.cu", "\nint main() { nonsense; }", "does not compile: a.cu:2: identifier \"nonsense\" is undefined"},
           {"a.c", "\n\n#error Not done yet", "does not compile: a.c:3: #error Not done yet"},
           {"a.c", "#include <conio.h>\nint a = KEY;", "includes conio.h, which is not beside it."},
           {"a.c", "#include \"either.h\"\nint a = EITHER;", "includes either.h, which is not beside it."},
           {"a.c", "int twin(void);\nint main() { return twin(); }", "uses twin, which none of its files defines."},
       })) {
    const Outcome ran = run({.sources = source(name, text), .confined = true});
    EXPECT_EQ(ran.ending, Ending::not_built);
    EXPECT_THAT(ran.trouble, ::testing::StartsWith("The program " + start));
  }
}

}  // namespace
}  // namespace gridscope::testing
