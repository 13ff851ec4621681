#include "app/pipeline/exporter.hpp"

#include <utility>

#include "app/figure/pages/comparison.hpp"
#include "app/figure/views.hpp"
#include "app/pipeline/analysed_launch.hpp"
#include "app/pipeline/trials/fair_plan.hpp"
#include "app/pipeline/trials/other_sizes.hpp"
#include "app/scene/files/scene_file.hpp"

namespace gridscope {

Page Exporter::page_of(const Document& document, const std::stop_token& stop) {
  const View& view = document.view;
  const auto run = [&](const Scene& scene) {
    AnalysedLaunch launch{plan_fairly(scene, programs_, stop)};
    if (launch.plan.refusal) throw Error("{}", invalid_launch(*launch.plan.refusal).message);
    launch.run = runner_.run(launch.plan, {.stop = stop, .count_accesses = view_type(view.kind).counts_requests});
    add_other_sizes(launch.plan, launch.run, programs_, stop);
    launch.update_planes(stop);
    return launch;
  };
  const auto analyse = [&](AnalysedLaunch& launch, const View& shown) {
    while (const std::optional<AnalysisRequest> request = missing_analysis(launch.figure_data(), shown))
      analyser_.meet(*request, launch.plan.scene, launch.run, launch.analyses, stop);
  };
  // Returns whether any detail was missing.
  const auto add_detail = [&](AnalysedLaunch& launch, const std::vector<Count>& blocks) {
    if (launch.run.trace.has_detail(blocks)) return false;
    runner_.add_detail(launch.run, blocks, stop);
    launch.update_planes(stop);
    return true;
  };

  AnalysedLaunch own = run(document.scene);
  std::optional<AnalysedLaunch> other = document.pinned ? std::optional(run(*document.pinned)) : std::nullopt;
  // Detail can let the layout show more, which may need more detail.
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
    // The figure carries the launch that it shows, whatever a later release would guess.
    Document shown = document;
    if (shown.scene.is_open()) shown.scene = plan_fairly(shown.scene, programs_, stop).scene;
    const Page page = page_of(shown, stop);
    return {encode({page, document.figure, fonts_, scene_text(shown)}), page.caption, page.alt_text};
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
