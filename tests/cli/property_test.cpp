#include <gtest/gtest.h>

#include <nlohmann/json.hpp>

#include "app/base/words.hpp"
#include "tests/support/command.hpp"
#include "tests/support/enumeration.hpp"
#include "tests/support/launches.hpp"

namespace gridscope::testing {
namespace {

using Json = nlohmann::json;

ProcessResult run(const std::string& command, std::vector<std::string> options) {
  options.insert(options.begin(), command);
  return gridscope(options);
}

void expect_same_rows(const Scene& scene) {
  const ProcessResult traced = run("trace", options_of(scene));
  const std::string wanted = enumerate(scene).csv;
  const std::vector<std::string_view> rows = lines_of(traced.out);
  const std::vector<std::string_view> expected = lines_of(wanted);
  EXPECT_EQ(traced.status, 0) << traced.err;
  ASSERT_EQ(rows.size(), expected.size()) << describe(scene);
  for (std::size_t i = 0; i < rows.size(); ++i) ASSERT_EQ(rows[i], expected[i]) << describe(scene);
}

TEST(Trace, MatchesPlainEnumerationOnSeededLaunches) {
  std::mt19937 random(7);
  for (int i = 0; i < 120; ++i) expect_same_rows(random_scene(random));
}

TEST(Trace, MatchesWhereDetailComesInBatches) {
  expect_same_rows(scene_of({"--n", "300001", "--block", "1000", "--grid", "302"}));
  // Here blocks read what others write, so they cannot run again alone.
  expect_same_rows(scene_of({"--n", "601,500", "--block", "32,8", "--grid", "19,63", "--no-guard"}));
}

Count count_of(const Json& launch, std::string_view kind) {
  for (const Json& finding : launch["findings"]) {
    if (finding["kind"] == kind) return finding["count"];
  }
  return 0;
}

TEST(Check, MatchesPlainEnumerationOnSeededLaunches) {
  std::mt19937 random(11);
  for (int i = 0; i < 120; ++i) {
    const Scene scene = random_scene(random);
    SCOPED_TRACE(describe(scene));
    std::vector<std::string> options = options_of(scene);
    options.emplace_back("--json");
    const ProcessResult checked = run("check", options);
    const Json launch = Json::parse(checked.out)["launches"][0];
    const Enumeration expected = enumerate(scene);
    for (const auto& [key, count] : expected.counts) EXPECT_EQ(launch[Json::json_pointer("/" + key)], count) << key;

    const Json& output = launch["arrays"][scene.data.rank == 1 ? "C" : scene.data.rank == 2 ? "P" : "V"];
    const auto with_writers = [&](std::size_t least) {
      return std::ranges::count_if(expected.writers, [&](const auto& writers) { return writers.size() >= least; });
    };
    EXPECT_EQ(output["written"], with_writers(1));
    EXPECT_EQ(output["multi_written"], with_writers(2));
    EXPECT_EQ(count_of(launch, "uncovered"), with_writers(0) - with_writers(1));
    EXPECT_EQ(count_of(launch, "illegal-access"), expected.counts.at("threads/illegal_access"));
    EXPECT_EQ(count_of(launch, "idle-blocks"), expected.idle_blocks);
    EXPECT_EQ(count_of(launch, "race"), with_writers(2));
    // Only the 2D kernel reads what it writes. In the others, threads that collide write the same value.
    const bool harmful_race = scene.data.rank == 2 && with_writers(2) > 0;
    EXPECT_EQ(checked.status, expected.counts.at("threads/illegal_access") > 0 || harmful_race ? 1 : 0);
  }
}

}  // namespace
}  // namespace gridscope::testing
