// These tests run the live page's engine natively. tests/shipped/ has those that need a browser.

#include "app/page/session.hpp"

#include <gmock/gmock.h>

#include "app/base/words.hpp"
#include "app/compile/program_cache.hpp"
#include "app/pipeline/live/bundle_archive.hpp"
#include "app/scene/files/lessons.hpp"
#include "tests/support/errors.hpp"
#include "tests/support/launches.hpp"

namespace gridscope::testing {
namespace {

using page::Json;
using ::testing::HasSubstr;
using ::testing::Not;

/// The page's script asks for no narrower picture.
constexpr double narrowest_picture = 346;

/// A reader keeps the address from one request to the next, as the page's script does.
class Reader {
 public:
  explicit Reader(const Document& document)
      : session_(page::unarchived_bundle(archived(bundle_of(document, programs_, {})))) {}

  /// The address is as it stands after the #, but is not encoded.
  const Json& open(std::string_view address) {
    options_ = Json::array();
    for (const auto part : std::views::split(address, '&')) {
      const std::string text(part.begin(), part.end());
      const std::size_t equals = text.find('=');
      options_.push_back({{"name", text.substr(0, equals)}});
      if (equals != std::string::npos) options_.back()["value"] = text.substr(equals + 1);
    }
    return act({{"kind", "show"}});
  }

  const Json& act(const Json& action) {
    reply_ = Json::parse(session_.answer(
        Json{{"options", options_}, {"action", action}, {"width", narrowest_picture}, {"isDark", false}}.dump()));
    options_ = reply_["whole"]["options"];
    return reply_["whole"];
  }

  std::string address() const {
    std::string text;
    for (const Json& each : options_)
      text += (text.empty() ? "" : "&") + each["name"].get<std::string>() +
              (each.contains("value") ? "=" + each["value"].get<std::string>() : "");
    return text;
  }

  std::string headline() const {
    const Json& whole = reply_["whole"];
    if (whole.contains("problem"))
      return fmt::format("{}. {}", whole["problem"].value("title", ""), whole["problem"].value("sentence", ""));
    std::string text;
    for (const Json& word : whole["picture"]["title"]) text += word["text"].get<std::string>();
    return text;
  }

  Count count(std::string_view name) const {
    for (const Json& row : reply_["whole"].at("picture")["counts"]) {
      if (row["name"].get<std::string>() == name) return row["value"];
    }
    return -1;
  }

 private:
  ProgramCache programs_;
  page::Session session_;
  Json options_ = Json::array();
  Json reply_;
};

TEST(LivePage, RunsTheLaunchThatItsAddressAsksFor) {
  Reader reader(load_document("vector"));
  reader.open("n=1025&block=256");
  EXPECT_EQ(reader.count("threads.launched"), 5 * 256);
  EXPECT_EQ(reader.count("threads.filtered"), 5 * 256 - 1025);
  reader.open("no-guard&block=100&n=250");
  EXPECT_EQ(reader.count("threads.illegal_access"), 50);
  EXPECT_EQ(reader.address(), "n=250&block=100&no-guard");
  EXPECT_EQ(reader.open("n=1000&grid=ceil(n/block.x)")["picture"]["findings"][0]["kind"], "uncovered");
  EXPECT_EQ(reader.count("threads.launched"), 3 * 256);
}

TEST(LivePage, SaysWhyItHasNoPicture) {
  Reader reader(load_document("vector"));
  for (const auto& [address, reason] :
       {std::pair{"n=4194305", "4,194,560 threads, and a live page runs at most 4,194,304"},
        {"block=2048", "CUDA would refuse"},
        {"n=many", "n: 'many' is not a whole number"},
        {"colour=red", "colour: A live page has no such option"},
        {"slide=2", "This page has no slides"},
        {"view=results", "view: 'results' is not"},
        {"grid=n/7", "has no compiler"}}) {
    EXPECT_FALSE(reader.open(address).contains("picture")) << address;
    EXPECT_THAT(reader.headline(), HasSubstr(reason));
  }
  EXPECT_THAT(complaint_of([] { Reader(document_of({"--n", "5e6"})); }), HasSubstr("at most 4,194,304"));
}

TEST(LivePage, DropsTheAuthorsHeadlineForAnotherLaunch) {
  Document document = load_document("vector");
  document.view.headline = "Exactly 24 are left over";
  Reader reader(document);
  reader.open("thread=3");
  EXPECT_EQ(reader.headline(), document.view.headline);
  reader.open("n=1001");
  EXPECT_THAT(reader.headline(), HasSubstr("23"));
}

TEST(LivePage, HoldsBackTheCountsWhileAQuestionIsOpen) {
  Reader reader(load_document("vector"));
  EXPECT_THAT(reader.open("question=filtered")["picture"].value("description", ""), Not(HasSubstr("24")));
  EXPECT_EQ(reader.count("threads.filtered"), -1);
  reader.act({{"kind", "present"}, {"amount", 1}});
  EXPECT_EQ(reader.count("threads.filtered"), 24);
}

TEST(LivePage, GivesAnExercisesSolutionNoMoreAwayThanAHandout) {
  ProgramCache programs;
  const Document document = load_document("saxpy");
  const std::string& solution = document.scene.exercise->reference.source;
  const std::string bytes = archived(bundle_of(document, programs, {}));
  for (const std::string_view line : lines_of(solution)) {
    if (document.scene.source.find(trimmed(line)) == std::string::npos)
      EXPECT_EQ(bytes.find(trimmed(line)), std::string::npos) << line;
  }
}

using EachLivePage = ::testing::TestWithParam<std::string_view>;

TEST_P(EachLivePage, CarriesAllThatItsControlsNeed) {
  const Document document = load_document(GetParam());
  Reader reader(document);
  std::vector<std::string> starts = {"theme=light"};
  for (std::size_t i = 1; i <= document.guide.experiments.size(); ++i)
    starts.push_back(fmt::format("experiment={}", i));
  for (std::size_t i = 1; i <= document.lecture.size(); ++i) starts.push_back(fmt::format("slide={}", i));
  for (const std::string& start : starts) {
    const Json controls = reader.open(start)["controls"];
    EXPECT_THAT(reader.address(), ::testing::AnyOf("", start));
    EXPECT_THAT(reader.headline(), Not(HasSubstr("cannot be shown"))) << start;
    const std::string three = std::string("3,3,3").substr(0, 2 * controls["sizes"][0]["sliders"].size() - 1);
    std::vector<std::string> changes = {"", "&block=2"};
    if (!controls.value("guard", "").empty()) changes.emplace_back(controls["guarded"] ? "&no-guard" : "&guard");
    for (const Json& grid : controls["grids"]) {
      if (grid["label"] != "numbers") changes.push_back("&grid=" + grid.value("value", ""));
    }
    for (const std::string& change : changes) {
      reader.open(fmt::format("{}&view=mapping&n={}{}", start, three, change));
      EXPECT_THAT(reader.headline(), Not(HasSubstr("no compiler"))) << start << change;
    }
  }
}

TEST(LivePage, HasRoomForEachViewOfTheSmallestLaunches) {
  for (const Document& document :
       {document_of({"hello", "--block", "1", "--grid", "1"}), document_of({"--n", "1", "--block", "1"}),
        document_of({"--n", "1,1", "--block", "1,1"}), document_of({"--n", "1,1,1", "--block", "1,1,1"}),
        load_document("k-per-thread")}) {
    Reader reader(document);
    for (const std::string_view view : std::span(view_names).first(views_of(document.scene)))
      EXPECT_THAT(reader.open(fmt::format("view={}", view)).at("picture").value("shapes", ""),
                  Not(HasSubstr("no room")))
          << view << " of " << describe(document.scene);
  }
}

TEST(LivePage, GoesThroughALectureAndBack) {
  const Document document = load_document("week-one");
  Reader reader(document);
  std::set<std::string> seen;
  Count step = reader.open("")["controls"]["presentation"]["step"];
  while (seen.insert(reader.address()).second) {
    const Count next = reader.act({{"kind", "present"}, {"amount", 1}})["controls"]["presentation"]["step"];
    EXPECT_THAT(next, ::testing::AnyOf(step, step + 1));
    step = next;
  }
  EXPECT_EQ(step, std::ssize(document.lecture));
  EXPECT_GT(std::ssize(seen), step);
  for (std::size_t i = 0; i < seen.size(); ++i) reader.act({{"kind", "present"}, {"amount", -1}});
  EXPECT_EQ(reader.address(), "");
}

std::vector<std::string_view> lessons_and_lectures() {
  std::vector<std::string_view> names(lesson_names.begin(), lesson_names.end());
  names.insert(names.end(), lecture_names.begin(), lecture_names.end());
  return names;
}

INSTANTIATE_TEST_SUITE_P(Of, EachLivePage, ::testing::ValuesIn(lessons_and_lectures()), [](const auto& each) {
  std::string name(each.param);
  std::ranges::replace(name, '-', '_');
  return name;
});

}  // namespace
}  // namespace gridscope::testing
