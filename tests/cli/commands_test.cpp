#include <fmt/format.h>
#include <gmock/gmock.h>

#include <nlohmann/json.hpp>

#include "app/cli/commands.hpp"
#include "app/platform/files.hpp"
#include "tests/support/command.hpp"
#include "tests/support/launches.hpp"

namespace gridscope::testing {
namespace {

using Json = nlohmann::json;
using ::testing::HasSubstr;
using ::testing::MatchesRegex;
using ::testing::StartsWith;

TEST(Commands, CheckReportsTheDefaultLaunch) {
  const ProcessResult text = gridscope({"check"});
  EXPECT_EQ(text.status, 0);
  EXPECT_THAT(text.out, StartsWith("24 out-of-bounds threads, filtered by i < n\n"));
  EXPECT_THAT(text.out, HasSubstr("CPU. No NVIDIA"));

  const Json report = Json::parse(gridscope({"check", "--json"}).out);
  EXPECT_EQ(report["format"], 1);
  EXPECT_EQ(report["engine"], "cpu");
  const Json& launch = report["launches"][0];
  EXPECT_EQ(launch["kernel"], "vecAdd");
  EXPECT_EQ(launch["grid"], Json({4, 1, 1}));
  EXPECT_EQ(launch["arrays"]["A"], Json({{"elements", 1000}, {"read", 1000}, {"written", 0}, {"multi_written", 0}}));
  EXPECT_EQ(launch["conditions"][0],
            Json({{"line", 5}, {"text", "i < n"}, {"true", 1000}, {"false", 24}, {"divergent_warps", 1}}));
}

TEST(Commands, TheTextReportWritesValidCpp) {
  const std::string report = gridscope({"check", "--grid", "2,2"}).out;
  EXPECT_THAT(report, HasSubstr("flatAdd<<<dim3(2, 2), 256>>>"));
  EXPECT_THAT(report, ::testing::EndsWith("No findings.\n"));
}

TEST(Commands, AFindingHasItsLineArrayAndCount) {
  Json finding = Json::parse(gridscope({"check", "--json", "--no-guard"}).out)["launches"][0]["findings"][2];
  EXPECT_THAT(finding["message"].get<std::string>(),
              HasSubstr("C[1000] to C[1023]. The first is thread 232 of block 3"));
  finding.erase("message");
  EXPECT_EQ(finding, Json({{"kind", "illegal-access"},
                           {"severity", "error"},
                           {"line", 5},
                           {"array", "C"},
                           {"count", 24},
                           {"unit", "threads"},
                           {"thread", {{"blockIdx", {3, 0, 0}}, {"threadIdx", {232, 0, 0}}}},
                           {"example", "Thread 232 of block 3 has i = 1000."},
                           {"cause", "There is no boundary check of i against n, so i = 1000 runs on."},
                           {"fix", "Switch the boundary check on"}}));
}

TEST(Commands, ARefusedLaunchHasAFindingAndNoCounts) {
  const ProcessResult result = gridscope({"check", "--json", "--n", "64,64", "--block", "32,33"});
  const Json launch = Json::parse(result.out)["launches"][0];
  EXPECT_EQ(result.status, 1);
  EXPECT_EQ(launch["valid"], false);
  EXPECT_EQ(launch["findings"][0]["kind"], "invalid-launch");
  EXPECT_FALSE(launch.contains("threads"));
}

TEST(Commands, AWarningFailsOnlyWithStrictAndANoteNever) {
  EXPECT_EQ(gridscope({"check", "--grid", "ceil(n/256)"}).status, 0);
  EXPECT_EQ(gridscope({"check", "--grid", "ceil(n/256)", "--strict"}).status, 1);
  EXPECT_EQ(gridscope({"check", "--grid", "9", "--strict"}).status, 0);
  EXPECT_EQ(gridscope({"trace", "--no-guard"}).status, 0);
}

TEST(Commands, ALongLaunchShowsItsProgressOnlyOnATerminal) {
  const ScratchFolder folder;
  // util-linux's `script` gives the second run a terminal. Both runs end once a line has shown.
  const ProcessResult result = run_process({"bash", "-c", R"sh(cd "$1"
    export launch="'$0' check matrix-product --n 4096,4096 --block 16,16 --engine cpu"
    eval "exec $launch" 2>piped & piped=$!
    script -fqc 'echo $$ >pid; eval "exec $launch"' shown >/dev/null &
    for try in $(seq 1000); do [ "$(grep -aos ' left' shown | wc -l)" -ge 2 ] && break; sleep 0.05; done
    kill $piped $(cat pid); wait)sh",
                                            gridscope_binary().string(), folder.path().string()},
                                           "", std::chrono::minutes(1));
  EXPECT_THAT(read_file(folder.path() / "shown"),
              ::testing::ContainsRegex("Running 16,777,216 threads: [0-9]+%, about [0-9]+ (s|min|h) left"))
      << result.err;
  EXPECT_EQ(read_file(folder.path() / "piped"), "");
}

TEST(Commands, WhatCannotRunExitsWithTwoAndTheCause) {
  const std::vector<std::pair<std::vector<std::string>, std::string>> cases = {
      {{}, "'gridscope check' needs none"},
      {{"check", "--n", "1,000"}, "leading zero"},
      {{"check", "--block", "many"}, "--block: 'many' is not a whole number"},
      {{"check", "--grid", "ceil(m/2)"}, "\"m\" is undefined"},
      {{"check", "--engine", "gpu"}, "The GPU engine cannot run. No NVIDIA"},
      {{"check", "--engine", "tpu"}, "tpu"},
      {{"check", "--n", "1e13", "--grid", "1"}, "at most 1,099,511,627,776"},
      {{"check", "--n", "3e9"}, "3000000000 does not fit in n"},
      {{"check", "--grid", "2e9"}, "512,000,000,000 threads needs 528.0 GB of memory, and gridscope uses at most"},
      {{"check", "--set", "m=1"}, "no scalar parameter called 'm'. It has n."},
      {{"check", "--frobnicate"}, "--frobnicate"},
      {{"check", "vectors"}, "no lesson called 'vectors'"},
      {{"trace", "--block", "2000"}, "at most 1,024 threads"},
  };
  for (const auto& [arguments, cause] : cases) {
    const ProcessResult result = gridscope(arguments);
    EXPECT_EQ(result.status, 2) << cause;
    EXPECT_THAT(result.err, HasSubstr(cause));
    EXPECT_EQ(result.out, "");
  }
}

TEST(Commands, AFullDiskIsAnError) {
  const ProcessResult result =
      run_process({"sh", "-c", "\"$0\" trace >/dev/full", gridscope_binary().string()}, "", std::chrono::minutes(1));
  EXPECT_EQ(result.status, 2);
  EXPECT_THAT(result.err, HasSubstr("could not be written"));
}

TEST(Commands, HelpVersionAndLessons) {
  EXPECT_THAT(gridscope({"--version"}).out, MatchesRegex("gridscope [0-9]+\\.[0-9]+\\.[0-9]+\n"));
  EXPECT_THAT(gridscope({"--help"}).out, HasSubstr("trace"));
  EXPECT_THAT(gridscope({"check", "--help"}).out, HasSubstr("--strict"));
  EXPECT_THAT(gridscope({"lessons"}).out, HasSubstr("\nvector "));
}

TEST(Commands, AKernelFileGivesTheSameResultHoweverItWasSaved) {
  const ScratchFolder folder;
  const auto check = [&](const std::string& text) {
    write_file(folder.path() / "k.cu", text);
    return gridscope({"check", (folder.path() / "k.cu").string(), "--n", "5", "--json"});
  };
  const std::string head = "__global__ void k(int* a, int n) {";
  const ProcessResult clean = check(head + "\n  if (threadIdx.x < n) printf(\"%d\\n\", a[threadIdx.x] = n - 7);\n}\n");
  EXPECT_EQ(Json::parse(clean.out)["launches"][0]["output"][4]["text"], "-2\n");
  Json pasted = Json::parse(
      check("\ufeff" + head + "\r\n\u00a0 if (threadIdx.x < n) printf(“%d\\n”, a[threadIdx.x] = n – 7);\r\n}").out);
  EXPECT_EQ(pasted["launches"][0].erase("source_note"), 1);
  EXPECT_EQ(pasted, Json::parse(clean.out));
  // The comments are in Windows-1252 and in GBK. The last character's bytes would be a line break in UTF-8.
  for (const std::string comment : {"gr\xf6\xdf", "\xd6\xd0\xce\xc4 \xc2\x85 x"}) {
    const std::string body =
        "\n\tif (threadIdx.x < n) printf(\"%d\\n\", a[threadIdx.x] = n - 7); /* " + comment + " */\n}";
    EXPECT_EQ(check(fmt::format("{} // {}{}", head, comment, body)).out, clean.out);
  }
}

TEST(Commands, JsonStaysValidWithBytesThatAreNotUtf8) {
  const std::string latin = "gr\xf6\xdf";
  const Plan plan = plan_of(scene_of_source(R"(__global__ void k() { printf("gr\366\337"); })", 1, 1, 1));
  const Finding finding{
      .kind = FindingKind::race, .message = latin, .array = latin, .cause = latin, .fix = Change{latin}};
  const CheckedLaunch checked{plan, Runner(EngineChoice::cpu).run(plan), {}, {finding}};
  std::stringstream of_launch;
  std::stringstream of_program;
  write_json_report(FileCheck{.alone = {checked}}, of_launch);
  write_json_report(
      ProgramRun{.launches = {{{latin}, latin, checked}}, .findings = {{finding, {latin}}}, .trouble = latin},
      of_program);
  for (const std::string& text : {of_launch.str(), of_program.str()}) {
    const Json report = Json::parse(text);
    EXPECT_EQ(report["launches"][0]["findings"][0]["message"], "gr\ufffd\ufffd");
    EXPECT_EQ(report["launches"][0]["output"][0]["text"], "gr\ufffd\ufffd");
  }
}

TEST(Commands, AnInstalledCopyFindsItsFiles) {
  const ScratchFolder folder;
  const std::filesystem::path build = gridscope_binary().parent_path().parent_path();
  ASSERT_EQ(run_process({GRIDSCOPE_CMAKE, "--install", build.string(), "--prefix", folder.path().string()}, "",
                        std::chrono::minutes(1))
                .status,
            0);
  const std::vector<std::string> command = {"env", "-i", (folder.path() / "bin/gridscope").string(), "check", "volume"};
  EXPECT_THAT(run_process(command, "", std::chrono::minutes(1)).out, StartsWith("468 out-of-bounds threads"));
  // A library from the build's own folders would not be there on another computer.
  for (const char* program :
       {"bin/gridscope", "libexec/gridscope/gridscope-window", "libexec/gridscope/gridscope-compile"}) {
    const std::string loaded =
        run_process({"env", "-i", "ldd", (folder.path() / program).string()}, "", std::chrono::minutes(1)).out;
    EXPECT_THAT(loaded, ::testing::AllOf(HasSubstr("libfmt"), ::testing::Not(HasSubstr("/environment-"))));
  }
  EXPECT_TRUE(std::filesystem::exists(folder.path() / "share/applications/gridscope.desktop"));
  std::filesystem::remove(folder.path() / "share/gridscope/kernels/volume.cu");
  EXPECT_THAT(run_process(command, "", std::chrono::minutes(1)).err,
              HasSubstr("Cannot read " + folder.path().string()));
}

}  // namespace
}  // namespace gridscope::testing
