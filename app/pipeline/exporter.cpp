#include "app/pipeline/exporter.hpp"

#include <utility>

#include "app/scene/scene_file.hpp"

namespace gridscope {

Page Exporter::page_of(const Document& document) {
  const auto runnable = [&](const Scene& scene) {
    Plan plan = plan_launch(scene, programs_);
    if (plan.refusal) throw Error("{}", invalid_launch(*plan.refusal).message);
    return plan;
  };
  const Plan plan = runnable(document.scene);
  Outcome outcome = runner_.run(plan);
  std::optional<Outcome> other =
      document.pinned ? std::optional(runner_.run(runnable(*document.pinned))) : std::nullopt;
  // Detail can let the layout show more, which may want detail in its turn.
  constexpr int most_rounds = 3;
  for (int round = 0;; ++round) {
    const Picture picture = make_picture(outcome.trace, outcome.report);
    const std::optional<Picture> pinned =
        other ? std::optional(make_picture(other->trace, other->report)) : std::nullopt;
    Page page = lay_out_page(picture, listing_of(plan), document, fonts_, pinned ? &*pinned : nullptr);
    const bool lacks = !outcome.trace.has_detail(page.wanted_blocks);
    const bool other_lacks = other && !other->trace.has_detail(page.pinned_blocks);
    if (round == most_rounds || (!lacks && !other_lacks)) return page;
    if (lacks) runner_.add_detail(outcome, page.wanted_blocks);
    if (other && other_lacks) runner_.add_detail(*other, page.pinned_blocks);
  }
}

Exported Exporter::render(const Document& document, Encoder encode) {
  if (document.lecture.empty() || encode != pdf_of) {
    const Page page = page_of(document);
    return {encode({page, document.figure, fonts_, scene_text(document)}), page.caption, page.alt_text};
  }
  std::vector<Page> pages;
  for (const Slide& slide : document.lecture) {
    Document step{slide, document.figure};
    pages.push_back(page_of(step));
    if (std::exchange(step.view.question, Question::none) != Question::none) pages.push_back(page_of(step));
  }
  std::vector<Artwork> artworks;
  artworks.reserve(pages.size());
  for (const Page& page : pages) artworks.push_back({page, document.figure, fonts_});
  return {pdf_of_pages(artworks), pages.front().caption, pages.front().alt_text};
}

}  // namespace gridscope
