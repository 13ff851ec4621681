#include "app/pipeline/launch_shelf.hpp"

#include "app/figure/pages/comparison.hpp"
#include "app/figure/views.hpp"
#include "app/pipeline/trials/fair_plan.hpp"
#include "app/pipeline/trials/other_sizes.hpp"

namespace gridscope {

AnalysedLaunch& LaunchShelf::launch_of(const Scene& scene, const View& view, const std::stop_token& stop) {
  const auto known = std::ranges::find(launches_, scene, [](const auto& each) -> const Scene& { return each.first; });
  if (known != launches_.end()) {
    launches_.splice(launches_.begin(), launches_, known);
    return known->second;
  }
  if (launches_.size() == 2) launches_.pop_back();
  AnalysedLaunch launch{plan_fairly(scene, compiler_, stop)};
  if (launch.plan.refusal) throw Error("{}", invalid_launch(*launch.plan.refusal).message);
  launch.run = runner_.run(launch.plan, {.stop = stop, .count_accesses = view_type(view.kind).counts_requests});
  add_other_sizes(launch.plan, launch.run, compiler_, stop);
  launch.update_planes(stop);
  return launches_.emplace_front(scene, std::move(launch)).second;
}

void LaunchShelf::analyse(AnalysedLaunch& launch, const View& view, const std::stop_token& stop) {
  while (const std::optional<AnalysisRequest> request = missing_analysis(launch.figure_data(), view))
    analyser_.meet(*request, launch.plan.scene, launch.run, launch.analyses, stop);
}

bool LaunchShelf::add_detail(AnalysedLaunch& launch, const std::vector<Count>& blocks, const std::stop_token& stop) {
  if (launch.run.trace.has_detail(blocks)) return false;
  const std::shared_ptr<const Summary> summary = launch.run.trace.summary;
  runner_.add_detail(launch.run, blocks, stop);
  if (launch.run.trace.summary != summary) launch.update_planes(stop);
  return true;
}

void LaunchShelf::complete(AnalysedLaunch& own, AnalysedLaunch* pinned, const View& view, const LayOut& lay_out,
                           const std::stop_token& stop) {
  // Detail can let the layout show more, which may need more detail.
  constexpr int most_rounds = 3;
  for (int round = 0;; ++round) {
    FigureData other = pinned != nullptr ? pinned->figure_data() : FigureData();
    const FigureData* const compared = pinned != nullptr ? &other : nullptr;
    const PairedViews views = paired_views(own.figure_data(), compared, view);
    analyse(own, views.current, stop);
    if (pinned != nullptr) {
      analyse(*pinned, views.pinned, stop);
      other = pinned->figure_data();
    }
    const WantedBlocks wanted = lay_out(own.figure_data(), compared);
    if (round == most_rounds) return;
    const bool pinned_lacked = pinned != nullptr && add_detail(*pinned, wanted.pinned, stop);
    if (!add_detail(own, wanted.own, stop) && !pinned_lacked) return;
  }
}

}  // namespace gridscope
