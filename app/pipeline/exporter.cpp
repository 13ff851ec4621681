#include "app/pipeline/exporter.hpp"

#include <utility>

#include "app/figure/pages/comparison.hpp"
#include "app/figure/views.hpp"
#include "app/scene/files/scene_file.hpp"

namespace gridscope {

namespace {

/// A launch, and what has been found out about it so far.
struct Subject {
  Plan plan;
  LaunchRun outcome;
  ViewAnalyses analyses;
  std::shared_ptr<const Planes> planes;

  FigureData figure_data() const { return {outcome.trace, outcome.report, planes, analyses}; }
};

}  // namespace

Page Exporter::page_of(const Document& document, const std::stop_token& stop) {
  const View& view = document.view;
  const auto run = [&](const Scene& scene) {
    Subject subject{plan_launch(scene, programs_)};
    if (subject.plan.refusal) throw Error("{}", invalid_launch(*subject.plan.refusal).message);
    subject.outcome = runner_.run(subject.plan, stop, view.kind == ViewKind::memory);
    subject.planes = std::make_shared<const Planes>(make_planes(subject.outcome.trace, subject.outcome.report, stop));
    return subject;
  };
  const auto analyse = [&](Subject& subject, const View& as) {
    while (const std::optional<AnalysisRequest> need = missing_analysis(subject.figure_data(), as))
      analyser_.meet(*need, subject.plan.scene, subject.outcome, subject.analyses, stop);
  };
  // Returns whether it lacked any.
  const auto add_detail = [&](Subject& subject, const std::vector<Count>& blocks) {
    LaunchRun& outcome = subject.outcome;
    if (outcome.trace.has_detail(blocks)) return false;
    runner_.add_detail(outcome, blocks, stop);
    subject.planes = std::make_shared<const Planes>(make_planes(outcome.trace, outcome.report, stop));
    return true;
  };
  Subject own = run(document.scene);
  std::optional<Subject> other = document.pinned ? std::optional(run(*document.pinned)) : std::nullopt;
  // Detail can let the layout show more, which may want detail in its turn.
  constexpr int most_rounds = 3;
  for (int round = 0;; ++round) {
    FigureData pinned = other ? other->figure_data() : FigureData();
    const PairedViews views = paired_views(own.figure_data(), other ? &pinned : nullptr, view);
    analyse(own, views.current);
    if (other) {
      analyse(*other, views.pinned);
      pinned = other->figure_data();
    }
    Page page = lay_out_page(own.figure_data(), listing_of(own.plan), document, fonts_, other ? &pinned : nullptr);
    if (round == most_rounds) return page;
    const bool other_lacked = other && add_detail(*other, page.pinned_blocks);
    if (!add_detail(own, page.wanted_blocks) && !other_lacked) return page;
  }
}

Exported Exporter::render(const Document& document, Encoder encode, const std::stop_token& stop) {
  if (document.lecture.empty() || encode != pdf_of) {
    const Page page = page_of(document, stop);
    return {encode({page, document.figure, fonts_, scene_text(document)}), page.caption, page.alt_text};
  }
  std::vector<Page> pages;
  for (const Slide& slide : document.lecture) {
    Document step{slide, document.figure};
    pages.push_back(page_of(step, stop));
    if (std::exchange(step.view.question, Question::none) != Question::none) pages.push_back(page_of(step, stop));
  }
  std::vector<Artwork> artworks;
  artworks.reserve(pages.size());
  for (const Page& page : pages) artworks.push_back({page, document.figure, fonts_});
  return {pdf_of_pages(artworks), pages.front().caption, pages.front().alt_text};
}

}  // namespace gridscope
