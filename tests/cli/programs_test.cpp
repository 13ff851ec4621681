// Whole programs, each with one common mistake or none. Their kernels get the launch and sizes that `main` gives them.

#include <gtest/gtest.h>

#include <nlohmann/json.hpp>
#include <set>
#include <sstream>

#include "app/cli/commands.hpp"
#include "app/platform/files.hpp"
#include "tests/support/engines.hpp"

namespace gridscope::testing {
namespace {

using Json = nlohmann::json;
using Programs = OnEngine;

TEST_P(Programs, GiveTheirFindingsAndNoFalseAlarm) {
  const std::filesystem::path folder = std::filesystem::path(GRIDSCOPE_TESTS) / "cli/programs";
  for (const Json& answer : Json::parse(read_file(folder / "answers.json"))) {
    SCOPED_TRACE(answer["program"].get<std::string>());
    std::vector<std::string> arguments = answer["options"];
    arguments.insert(arguments.begin(), {"check", (folder / answer["program"].get<std::string>()).string() + ".cu",
                                         "--json", "--engine", GetParam() == EngineKind::gpu ? "gpu" : "cpu"});
    std::ostringstream out;
    check_command(parse_options(arguments, out).value_or(Options()), out);
    const Json launch = Json::parse(out.str())["launches"][0];
    const Json expected = answer.value("launch", Json::object()).flatten();
    for (const auto& [path, value] : expected.items()) {
      if (!path.empty()) {
        EXPECT_EQ(launch.at(Json::json_pointer(path)), value) << path;
      }
    }
    std::set<std::string> raised;
    for (const Json& finding : launch["findings"]) {
      if (finding["severity"] != "note" ||
          std::ranges::count(answer.value("finds", Json::array()), finding["kind"]) > 0)
        raised.insert(finding["kind"].get<std::string>());
    }
    EXPECT_EQ(raised, answer.value("finds", std::set<std::string>()));
  }
}

INSTANTIATE_TEST_SUITE_P(On, Programs, ::testing::Values(EngineKind::cpu, EngineKind::gpu), OnEngine::name);

}  // namespace
}  // namespace gridscope::testing
