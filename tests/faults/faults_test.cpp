// These tests cover what can go wrong around gridscope. Each fault must give a sentence that names the cause.

#include <fmt/format.h>
#include <gmock/gmock.h>

#include <clocale>
#include <csignal>

#include "app/base/words.hpp"
#include "app/scene/files/kept_work.hpp"
#include "app/scene/files/lessons.hpp"
#include "app/scene/files/scene_file.hpp"
#include "tests/support/command.hpp"

namespace gridscope::testing {
namespace {

namespace fs = std::filesystem;
using namespace std::chrono_literals;
using ::testing::HasSubstr;

fs::path build_folder() { return gridscope_binary().parent_path().parent_path(); }

/// `$0` is gridscope, and `$1` the folder.
ProcessResult in_shell(const std::string& script, const fs::path& folder = "") {
  return run_process({"bash", "-c", script, gridscope_binary().string(), folder.string()}, "", 2min);
}

TEST(Faults, ADriverThatIsTooOldLeavesTheCpu) {
  const fs::path driver = build_folder() / "tests/old_driver";
  const std::string sentence = "The NVIDIA driver is for CUDA 11.8, and gridscope needs one for CUDA 12 or later.";
  const ProcessResult checked = in_shell(R"(LD_LIBRARY_PATH=$1 "$0" check)", driver);
  EXPECT_EQ(checked.status, 0);
  EXPECT_THAT(checked.out, HasSubstr("CPU. " + sentence));
  EXPECT_THAT(in_shell(R"(LD_LIBRARY_PATH=$1 "$0" check --engine gpu)", driver).err, HasSubstr(sentence));
}

TEST(Faults, AKilledCompiler) {
  const ScratchFolder prefix;
  const ProcessResult result = in_shell(R"(cd "$1" && mkdir -p bin libexec/gridscope && cp "$0" bin &&
    ln -s "$(dirname "$0")/../share" . && ln -s "$(dirname "$0")/../libexec/gridscope/gridscope-parse" libexec/gridscope &&
    printf '#!/bin/sh\ncat >/dev/null\nkill -9 $$\n' >libexec/gridscope/gridscope-compile &&
    chmod +x libexec/gridscope/gridscope-compile && bin/gridscope check; bin/gridscope doctor)",
                                        prefix.path());
  EXPECT_THAT(result.err, HasSubstr("The compiler was killed by signal 9"));
  EXPECT_THAT(result.out, HasSubstr("no  compiler  The compiler was killed"));
  EXPECT_EQ(result.status, 2);
}

TEST(Faults, NoOpenGlOfVersion3) {
  if (!find_program("xvfb-run")) GTEST_SKIP() << "This needs xvfb-run.";
  const ProcessResult result = in_shell(R"(MESA_GL_VERSION_OVERRIDE=2.1 xvfb-run -a "$0" vector 2>&1)");
  EXPECT_EQ(result.status, 2);
  EXPECT_THAT(result.out, HasSubstr("A window with OpenGL 3.3 cannot be opened"));
}

TEST(Faults, DoctorTellsWhatIsMissingAndWhatToDo) {
  const ProcessResult result =
      in_shell(R"(DISPLAY= WAYLAND_DISPLAY= CUDA_VISIBLE_DEVICES= XDG_STATE_HOME=/proc/none "$0" doctor)");
  EXPECT_EQ(result.status, 0);
  for (const char* words : {"ok  compiler", "no  GPU", "Kernels run on the CPU", "no  window    There is no display",
                            "ok  programs", "no  work      Cannot write /proc/none", "Set XDG_STATE_HOME"})
    EXPECT_THAT(result.out, HasSubstr(words));
}

TEST(Faults, AWriteThatIsCutShortLeavesTheOldFileWhole) {
  const ScratchFolder folder;
  write_file(folder.path() / "figure.svg", "old");
  // Past this size, the system kills the writer.
  EXPECT_EQ(in_shell(R"(ulimit -c 0 -f 4; "$0" export -o "$1/figure.svg")", folder.path()).status, 128 + SIGXFSZ);
  EXPECT_EQ(std::distance(fs::directory_iterator(folder.path()), {}), 1);
  EXPECT_EQ(read_file(folder.path() / "figure.svg"), "old");
}

TEST(Faults, AWriteThatFindsNoRoomSaysSoAndLeavesOnlyTheOldFile) {
  const ScratchFolder folder;
  write_file(folder.path() / "figure.svg", "old");
  const ProcessResult result = in_shell(R"(trap '' XFSZ; ulimit -f 4; "$0" export -o "$1/figure.svg")", folder.path());
  EXPECT_EQ(result.status, 2);
  EXPECT_THAT(result.err, HasSubstr("figure.svg: File too large."));
  EXPECT_EQ(read_file(folder.path() / "figure.svg"), "old");
  EXPECT_EQ(std::distance(fs::directory_iterator(folder.path()), {}), 1);
}

TEST(Faults, AFigureAndAReportGoIntoAFifo) {
  const ScratchFolder folder;
  write_file(folder.path() / "only.h", "");
  const ProcessResult result = in_shell(R"(cd "$1" && mkfifo fifo.svg fifo.json
    timeout 60 cat fifo.svg >figure & "$0" export -o fifo.svg
    timeout 60 cat fifo.json >report & "$0" run only.h --report fifo.json
    wait; test -p fifo.svg -a -p fifo.json)",
                                        folder.path());
  EXPECT_EQ(result.status, 0);
  EXPECT_THAT(read_file(folder.path() / "figure"), ::testing::EndsWith("</svg>\n"));
  EXPECT_THAT(read_file(folder.path() / "report"), HasSubstr(R"("ending": "not-built")"));
}

TEST(Faults, ALocaleWithDecimalCommasChangesNothing) {
  const ScratchFolder folder;
  if (in_shell(R"(localedef -i de_DE -f UTF-8 "$1/de")", folder.path()).status != 0)
    GTEST_SKIP() << "This needs the sources of the system's locales.";
  write_file(folder.path() / "Übung.cu", R"(__global__ void k(float* a) { printf("%f\n", a[threadIdx.x] = 1.5f); })");
  const auto output_in = [&](std::string_view locale) {
    return in_shell(fmt::format(R"(cd "$1"; export LOCPATH=$1 LC_ALL={}; locale decimal_point
      "$0" check Übung.cu --n 3 --grid 'ceil(n/2.5)' --json
      for format in svg tex pdf; do "$0" export volume --yaw 0.25 --width 12.5cm -o ä.$format && cat ä.$format; done)",
                                locale),
                    folder.path())
        .out;
  };
  const std::string german = output_in("de");
  EXPECT_THAT(german, ::testing::AllOf(::testing::StartsWith(","), HasSubstr("1.500000"), HasSubstr("%PDF")));
  EXPECT_TRUE(german.substr(1) == output_in("C").substr(1));
}

TEST(Faults, TheTurkishLocaleThatAWindowSetsLeavesNamesAlone) {
  const ScratchFolder folder;
  if (in_shell(R"(localedef -i tr_TR -f UTF-8 "$1/tr")", folder.path()).status != 0)
    GTEST_SKIP() << "This needs the sources of the system's locales.";
  setenv("LOCPATH", folder.path().c_str(), 1);
  ASSERT_NE(std::setlocale(LC_CTYPE, "tr"), nullptr);
  EXPECT_EQ(lower_case("WIDTH"), "width");
  EXPECT_EQ(capitalised("idle"), "Idle");
  std::setlocale(LC_CTYPE, "C");
  unsetenv("LOCPATH");
}

TEST(Faults, TwoWindowsKeepEachOthersWork) {
  const ScratchFolder folder;
  setenv("XDG_STATE_HOME", folder.path().c_str(), 1);
  WorkKeeper first;
  WorkKeeper second;
  EXPECT_FALSE(first.keep(load_document("image")));
  EXPECT_FALSE(first.keep(load_document("volume")));
  const fs::path other = second.keep(load_document("hello")).value_or("");
  EXPECT_EQ(read_scene(read_file(other), "").scene.lesson, "volume");
  EXPECT_EQ(recent_files(), std::vector{other});
  EXPECT_EQ(last_work().value_or(Document()).scene.lesson, "hello");
  unsetenv("XDG_STATE_HOME");
}

TEST(Faults, PastEachLimitTheRefusalNamesItUnderFourGigabytes) {
#ifdef __SANITIZE_ADDRESS__
  GTEST_SKIP() << "AddressSanitizer cannot start under the cap.";
#endif
  const ScratchFolder folder;
  write_file(folder.path() / "long.cu", std::string((1 << 20) + 1, ' '));
  write_file(folder.path() / "endless.cu",
             "__global__ void k(int* a) { for (unsigned i = 0; i != 1; i += 2) a[threadIdx.x]++; }");
  struct Case {
    const char* arguments;
    int status;
    const char* sentence;
  };
  // The first needs 3 × (4 + 1 + 1/128) + 1 + 1/32 bytes for each thread. The last is 12 × 2,400 pixels wide.
  constexpr auto cases = std::to_array<Case>({
      {"check --n 1e9", 2,
       "This launch of 1,000,000,000 threads needs 16.1 GB of memory, and gridscope uses at most 3.0 GB of this "
       "computer's."},
      {"check --grid 2000000000,60000", 2,
       "This launch has 2,000,000,000 × 60,000 blocks of 256 threads, and gridscope runs at most 1,099,511,627,776 "
       "threads."},
      {"check --array C=1e11", 2,
       "C would take 400.0 GB, which is larger than the 274.9 GB that gridscope allows for an array."},
      {"check long.cu", 2, "Cannot read long.cu: it is larger than 1 MiB."},
      {"check endless.cu --n 1 --block 1", 1,
       "error: step-limit, line 1: 1 thread had not ended at the step limit, which --max-steps raises."},
      {"export --scale 12 --width 2400pt -o huge.png", 2, "huge.png was not written. The picture would have 28,800 × "},
  });
  for (const auto& [arguments, status, sentence] : cases) {
    const ProcessResult result =
        in_shell(fmt::format(R"(cd "$1"; ulimit -v 3906250; "$0" {} --engine cpu)", arguments), folder.path());
    EXPECT_EQ(result.status, status) << arguments;
    // A finding is part of the report. A refusal goes to stderr, and there is no report.
    EXPECT_THAT(status == 1 ? result.out : result.err, HasSubstr(sentence));
    EXPECT_EQ(status == 1 ? result.err : result.out, "") << arguments;
  }
  EXPECT_FALSE(fs::exists(folder.path() / "huge.png"));
}

TEST(Faults, ASceneFromSomeoneElseRunsNoHostCodeAndReadsNoFile) {
  const ScratchFolder folder;
  write_file(folder.path() / "private.h", "#error kept_to_myself\n");
  write_file(folder.path() / "scene.toml", fmt::format(R"(format = 4
kernel.source = '''
#include "{0}/private.h"
%:include "{0}/private.h"
int early = system("touch '{0}/ran'");
__global__ void k(int* a) {{ a[threadIdx.x] = 1; }}
int main() {{ return system("touch '{0}/ran'"); }}
''')",
                                                       folder.path().string()));
  const ProcessResult result =
      in_shell(R"(cd "$1"; "$0" check scene.toml; "$0" export scene.toml --source -o a.svg; cat a.svg)", folder.path());
  EXPECT_THAT(result.out + result.err, ::testing::AllOf(::testing::Not(HasSubstr("kept_to_myself")),
                                                        ::testing::Not(HasSubstr("scene.toml, line"))));
  EXPECT_FALSE(fs::exists(folder.path() / "ran"));
}

TEST(Stress, TheParsersTakeOrRefuseWhatIsNearlyRight) {
  const ProcessResult result = run_process({(build_folder() / "bin/gridscope-fuzz").string(), "1", "400"}, "", 4min);
  EXPECT_EQ(result.status, 0) << result.out << result.err;
}

TEST(Stress, TheWindowOutlastsRandomActions) {
  if (!find_program("xvfb-run")) GTEST_SKIP() << "This needs xvfb-run.";
  const ProcessResult result = run_process({"xvfb-run", "-a", "-n", "300", "-s", "-screen 0 1280x800x24",
                                            (build_folder() / "bin/gridscope-monkey").string(), "1", "500"},
                                           "", 4min);
  EXPECT_EQ(result.status, 0) << result.out << result.err;
}

}  // namespace
}  // namespace gridscope::testing
