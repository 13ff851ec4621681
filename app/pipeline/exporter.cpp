#include "app/pipeline/exporter.hpp"

#include "app/scene/scene_file.hpp"

namespace gridscope {

Exported Exporter::render(const Document& document, Encoder encode) {
  const Plan plan = plan_launch(document.scene, programs_);
  if (plan.refusal) throw Error("{}", invalid_launch(*plan.refusal).message);
  Outcome outcome = runner_.run(plan);
  // Detail can let the layout show more, which may want detail in its turn.
  constexpr int most_rounds = 3;
  for (int round = 0;; ++round) {
    const Picture picture = make_picture(outcome.trace, outcome.report);
    const Page page = lay_out_page(picture, listing_of(document.scene, plan), document, fonts_);
    if (round == most_rounds || outcome.trace.has_detail(page.wanted_blocks)) {
      return {encode({page, document.figure, fonts_, scene_text(document)}), page.caption, page.alt_text};
    }
    runner_.add_detail(outcome, page.wanted_blocks);
  }
}

}  // namespace gridscope
