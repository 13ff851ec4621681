// The views other than the mapping are drawn from these analyses. Each is made only once a view needs it.
#pragma once

#include "app/analysis/hardware/block_shapes.hpp"
#include "app/analysis/hardware/schedule.hpp"
#include "app/analysis/results/origin.hpp"
#include "app/analysis/step_history.hpp"
#include "app/analysis/tiles/block_flow.hpp"
#include "app/figure/plane/plane.hpp"
#include "app/scene/view.hpp"

namespace gridscope {

struct AnalysisRequest {
  enum class Kind : std::uint8_t { warp_map, accesses, step_trace, schedule, shapes, flow, results };

  Kind kind;
  StepRequest step_trace;
  CardChoice card = CardChoice::own;
  /// A flow follows this thread.
  Count thread = 0;
  /// A check of the results explains this element, or else the first that is wrong.
  std::optional<Item> element;

  bool operator==(const AnalysisRequest&) const = default;
};

struct WarpMap {
  Plane plane;
  /// These warps are neither divergent nor idle.
  Count plain_warps = 0;
};

struct ViewAnalyses {
  std::shared_ptr<const WarpMap> warps;
  std::shared_ptr<const StepHistory> history;
  std::shared_ptr<const BlockFlow> flow;
  std::shared_ptr<const ResultCheck> results;
  /// The check was made for this choice of an element.
  std::optional<Item> checked_element;
  std::shared_ptr<const Schedule> schedule;
  std::shared_ptr<const ShapeTable> shapes;
  /// This is the last request that failed, and `failure` is the reason.
  std::optional<AnalysisRequest> failed;
  std::string failure;
};

}  // namespace gridscope
