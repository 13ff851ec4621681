#pragma once

// These functions describe a state to the page's script. page/web/messages.ts has the same shapes.

#include <nlohmann/json.hpp>

#include "app/launch/plan.hpp"
#include "app/page/address.hpp"
#include "app/page/picture.hpp"
#include "app/pipeline/live/bundle.hpp"

namespace gridscope::page {

using Json = nlohmann::json;

/// `plan` is null if not even the grid could be worked out, and `picture` if the launch did not run.
Json controls_of(const LiveBundle& bundle, const State& state, const Plan* plan, const Picture* picture);

Json picture_of(const Picture& picture, const Plan& plan, const View& view, const Fonts& fonts);
/// Describes what is pointed at, or else what is selected.
Json focus_of(const Picture& picture, const View& view, const std::optional<Item>& hovered, const Fonts& fonts);
/// Returns the lines of the kernel, and of its launch unless `plan` is null.
Json source_of(const Slide& slide, const Plan* plan, const Theme& theme);

}  // namespace gridscope::page
