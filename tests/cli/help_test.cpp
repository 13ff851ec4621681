#include <gmock/gmock.h>

#include <regex>
#include <sstream>

#include "app/base/words.hpp"
#include "app/cli/options.hpp"

namespace gridscope::testing {
namespace {

std::string help_of(std::vector<std::string> command) {
  command.emplace_back("--help");
  std::ostringstream out;
  EXPECT_FALSE(parse_options(command, out));
  return out.str();
}

/// Returns the options at the starts of the help's rows, with a space after each.
std::string options_in(const std::string& help) {
  const std::regex row(R"(\n  (-[-\w]+)(, (-[-\w]+))?)");
  std::string names;
  for (std::sregex_iterator each(help.begin(), help.end(), row); each != std::sregex_iterator(); ++each)
    names += each->str(1) + " " + ((*each)[3].matched ? each->str(3) + " " : "");
  return names;
}

TEST(Help, IsPlainSentencesThatFitATerminal) {
  for (const std::string command : {"", "check", "trace", "export", "lessons", "run", "doctor"}) {
    const std::string help = command.empty() ? help_of({}) : help_of({command});
    EXPECT_THAT(help, ::testing::StartsWith("Usage: gridscope " + command));
    for (const char* noise :
         {"{", "REQUIRED", "POSITIONAL", "SUBCOMMAND", "TEXT", "INT", "FLOAT", "OPTIONS:", " ...", " \n", "\n\n\n"})
      EXPECT_THAT(help, ::testing::Not(::testing::HasSubstr(noise)));
    for (const std::string_view line : lines_of(help)) EXPECT_LE(line.size(), 80) << line;
    // Whatever comes ahead of a row is a heading or the end of a sentence.
    EXPECT_FALSE(std::regex_search(help, std::regex(R"([^.:]\n  \S)"))) << help;
  }
}

TEST(Help, NamesEveryOptionOfEachCommand) {
  const std::string launch =
      "--n --block --grid --no-guard --set --array --fill --index --shared --kernel --max-steps --view ";
  const std::string picture =
      "--theme --labels --stage --question --thread --element --elements --flat --no-flat --access --request --step "
      "--one-warp --whole-block --card --yaw --pitch --pull-apart --cut-away --zoom-threads --zoom-data --zoom-volume "
      "--preset --width --scale --headline --no-headline --legend --no-legend --source --no-source --formula "
      "--no-formula --selection --no-selection --zoomed --no-zoomed --transparent --no-transparent ";
  EXPECT_EQ(options_in(help_of({})), "-h --help --version --engine --no-run " + launch + picture);
  EXPECT_EQ(options_in(help_of({"check"})),
            "-h --help --engine --json --strict --save " + launch +
                "--no-run -I -D --extended-lambda --expt-relaxed-constexpr --time-limit --input ");
  EXPECT_EQ(options_in(help_of({"trace"})), "-h --help --engine " + launch);
  EXPECT_EQ(options_in(help_of({"export"})), "-h --help --engine -o --output --animate --caption " + launch + picture);
  EXPECT_EQ(options_in(help_of({"run"})),
            "-h --help -I -D --extended-lambda --expt-relaxed-constexpr --time-limit --engine --report --scenes "
            "--strict --max-steps ");
}

TEST(Help, EachOptionThatItNamesChangesTheDocument) {
  const auto document = [](const std::vector<std::string>& arguments) {
    std::ostringstream out;
    return parse_options(arguments, out).value_or(Options()).documents.at(0).document;
  };
  for (const char* option : {"--n=7",
                             "--block=7",
                             "--grid=7",
                             "--no-guard",
                             "--set=n=7",
                             "--array=C=7",
                             "--fill=A=zero",
                             "--index=j",
                             "--shared=8",
                             "--kernel=k",
                             "--max-steps=7",
                             "--view=sms",
                             "--theme=dark",
                             "--labels=blockIdx",
                             "--stage=data",
                             "--question=element",
                             "--thread=7",
                             "--element=A[7]",
                             "--elements=value",
                             "--access=2",
                             "--request=2",
                             "--step=2",
                             "--card=t4",
                             "--yaw=1",
                             "--pitch=1",
                             "--pull-apart=1",
                             "--cut-away=1",
                             "--zoom-threads=2,0,0",
                             "--zoom-data=2,0,0",
                             "--zoom-volume=2,0,0",
                             "--preset=slide",
                             "--width=12cm",
                             "--scale=2"})
    EXPECT_TRUE(document({"vector", option}) != document({"vector"})) << option;
  for (const std::string name :
       {"flat", "headline", "legend", "source", "formula", "selection", "zoomed", "transparent"})
    EXPECT_TRUE(document({"vector", "--" + name}) != document({"vector", "--no-" + name})) << name;
  EXPECT_TRUE(document({"--one-warp"}).view.one_warp);
  EXPECT_FALSE(document({"--one-warp", "--whole-block"}).view.one_warp);
}

}  // namespace
}  // namespace gridscope::testing
