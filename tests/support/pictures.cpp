#include "tests/support/pictures.hpp"

#include <gtest/gtest.h>
#include <utf8.h>

#include "app/compile/program_cache.hpp"
#include "app/platform/process/process.hpp"

namespace gridscope::testing {

FigureData analysed_figure_data(const Scene& scene, const View& view, EngineChoice engine) {
  static ProgramCache programs;
  Runner runner(engine);
  ViewAnalyser analyser(runner, programs);
  const Plan plan = plan_launch(scene, programs);
  LaunchRun run = runner.run(plan, {.count_accesses = view_type(view.kind).counts_requests});
  FigureData figure_data = make_figure_data(run.trace, run.report);
  while (const std::optional<AnalysisRequest> need = missing_analysis(figure_data, view)) {
    analyser.meet(*need, plan.scene, run, figure_data.analyses);
    figure_data.report = run.report;
  }
  runner.add_detail(run, {plan.launch->block_of(subject_of(figure_data, view))});
  figure_data.trace = run.trace;
  return figure_data;
}

std::string words_in(const Figure& figure) {
  std::string words;
  for (const Element& element : figure) {
    if (const auto* text = std::get_if<Text>(&element)) words += plain(*text) + " ";
  }
  return words;
}

bool has_fonts_for(std::string_view text) {
  // The system's own fontconfig answers, so that a fault in our search cannot make a test skip.
  for (const char32_t character : utf8::utf8to32(text)) {
    const std::string query = fmt::format("fc-list :charset={:x}:outline=true | grep -q .", std::uint32_t{character});
    if (run_process({"sh", "-c", query}, "", std::chrono::minutes(1)).status == 0) continue;
    EXPECT_EQ(std::getenv("CI"), nullptr) << "CI must have fc-list, and fonts for " << text;
    return false;
  }
  return true;
}

std::string first_text_fault(const Figure& figure, const Box& box, double smallest_size) {
  std::vector<std::pair<Box, const Text*>> texts;
  for (const Element& element : figure) {
    const auto* text = std::get_if<Text>(&element);
    if (text == nullptr || plain(*text).empty()) continue;
    const Box bounds = bounds_of(*text, test_fonts());
    if (text->size < smallest_size) return fmt::format("'{}' has size {}", plain(*text), text->size);
    if (bounds.within(box.grown(0.5)) != bounds) return fmt::format("'{}' leaves the figure", plain(*text));
    texts.emplace_back(bounds, text);
  }
  std::ranges::sort(texts, {}, [](const auto& each) { return each.first.top; });
  for (auto a = texts.begin(); a != texts.end(); ++a) {
    for (auto b = a + 1; b != texts.end() && b->first.top < a->first.bottom; ++b) {
      if (!a->first.within(b->first).empty())
        return fmt::format("'{}' overlaps '{}'", plain(*a->second), plain(*b->second));
    }
  }
  return "";
}

std::vector<std::vector<std::string>> awkward_launches() {
  return {{"--n", "1", "--block", "1"},
          {"--n", "1", "--block", "1024"},
          {"--n", "0", "--grid", "2"},
          {"--n", "0,3", "--grid", "1,1", "--no-guard"},
          {"--n", "2,0,2", "--grid", "1,1,1"},
          {"--n", "100000", "--block", "1"},
          {"--n", "1000", "--grid", "4000", "--no-guard"},
          {"--n", "1234567", "--block", "1000", "--no-guard"},
          {"--n", "1234567", "--grid", "1"},
          {"--n", "1000", "--block", "2,2,64", "--grid", "2,3,100"},
          {"--n", "1,1", "--block", "1,1"},
          {"--n", "1,60000", "--block", "1,1"},
          {"--n", "50000,2", "--block", "1024,1", "--no-guard"},
          {"--n", "1921,1081", "--block", "32,8", "--no-guard"},
          {"--n", "2000,2000", "--block", "2,2", "--grid", "1,1"},
          {"--n", "1,1,1", "--block", "1,1,1"},
          {"--n", "2,2,20000", "--block", "1,1,64"},
          {"--n", "3000,2,2", "--block", "64,1,1", "--no-guard"},
          {"--n", "100,101,102", "--block", "8,8,8"}};
}

}  // namespace gridscope::testing
