#include "app/page/session.hpp"

#include "app/scene/edit/option_text.hpp"

namespace gridscope::page {
namespace {

/// A slide's note stands under its picture.
constexpr double note_height = 60;

/// The names are in the order of `Action::Kind`.
constexpr auto action_names = std::to_array<std::string_view>(
    {"show", "hover", "click", "drag", "zoom", "fit", "moveThread", "moveBlock", "unselect", "present", "advance"});

std::optional<Point> point_in(const Json& action, const char* name) {
  if (!action.contains(name)) return std::nullopt;
  return Point{action[name].at("x").get<double>(), action[name].at("y").get<double>()};
}

Action action_in(const Json& action) {
  return {named<Action::Kind>(action.at("kind").get<std::string>(), action_names), point_in(action, "at"),
          point_in(action, "shift").value_or(Point()), action.value("amount", 0)};
}

GivenOptions options_in(const Json& list) {
  GivenOptions options;
  options.reserve(list.size());
  for (const Json& each : list) options.push_back({each.at("name").get<std::string>(), each.value("value", "")});
  return options;
}

Json list_of(const GivenOptions& options) {
  Json list = Json::array();
  for (const auto& [name, value] : options) {
    list.push_back({{"name", name}});
    if (value) list.back()["value"] = *value;
  }
  return list;
}

/// Source need not be UTF-8.
std::string dumped(const Json& reply) { return reply.dump(-1, ' ', false, Json::error_handler_t::replace); }

}  // namespace

AnalysedLaunch& Session::launch_of(const Scene& scene, const View& view) {
  AnalysedLaunch& launch = shelf_.launch_of(scene, view, {});
  for (const auto& [judged, judgement] : bundle_.judged) {
    if (judged == scene) agree_with(judgement, launch.run.trace, launch.run.report);
  }
  return launch;
}

void Session::draw(const Inputs& inputs, const std::optional<Item>& hovered) {
  const Slide& slide = inputs.slide;
  problem_title_ = "This launch cannot be run";
  plan_.reset();
  const Plan& plan = plan_.emplace(plan_launch(slide.scene, compiler_));
  if (plan.refusal) {
    problem_title_ = "CUDA would refuse this launch";
    throw Error("{}", plan.refusal->sentence());
  }
  problem_title_ = "This launch is too large for a live page";
  require_fit_for_page(*plan.launch);
  problem_title_ = "This launch cannot be shown";
  // The shelf keeps two launches, so the pinned one is asked for first and last.
  if (slide.pinned) launch_of(*slide.pinned, slide.view);
  AnalysedLaunch& own = launch_of(slide.scene, slide.view);
  const auto lay_out = [&](const FigureData& figure_data, const FigureData* pinned) {
    picture_ = std::make_unique<Picture>(figure_data, pinned, slide.view, inputs.room, fonts_, *inputs.theme);
    WantedBlocks wanted{picture_->layout().wanted_blocks, picture_->layout().pinned_blocks};
    const Focus focus = focus_in(figure_data, picture_->shown_view(), hovered ? hovered : slide.view.selected);
    if (focus.thread) wanted.own.push_back(figure_data.launch().block_of(*focus.thread));
    return wanted;
  };
  shelf_.complete(own, slide.pinned ? &launch_of(*slide.pinned, slide.view) : nullptr, slide.view, lay_out, {});
}

void Session::show(const Inputs& inputs, const std::optional<Item>& hovered) {
  const auto lacks_detail = [&] {
    const FigureData& figure_data = picture_->figure_data;
    const Focus focus = focus_in(figure_data, picture_->shown_view(), hovered);
    return focus.thread && !figure_data.trace.has_detail(figure_data.launch().block_of(*focus.thread));
  };
  if (shown_ == inputs && !(hovered && picture_ && lacks_detail())) return;
  shown_ = inputs;
  problem_.clear();
  picture_.reset();
  try {
    draw(inputs, hovered);
  } catch (const std::bad_alloc&) {
    problem_ = "The browser has no memory left. Choose a smaller launch.";
  } catch (const std::exception& error) {
    problem_ = error.what();
  }
  if (!problem_.empty()) picture_.reset();
}

std::string Session::answer(const std::string& request) {
  const Json asked = Json::parse(request);
  const Document& document = bundle_.document;
  const Action action = action_in(asked.at("action"));
  std::string complaint;
  State state = state_of(document, options_in(asked.at("options")), complaint);
  const Json height = asked.value("room", Json());
  const Room room{asked.at("width").get<double>(),
                  height.is_null()
                      ? std::nullopt
                      : std::optional(height.get<double>() - (state.slide.note.empty() ? 0 : note_height))};
  Inputs inputs{state.slide, room, asked.at("isDark").get<bool>() ? &dark_theme : &light_theme};
  show(inputs);
  if (action.kind == Action::Kind::hover) {
    const std::optional<Item> hovered = picture_ && action.at ? picture_->item_at(*action.at) : std::nullopt;
    show(inputs, hovered);
    return dumped({{"focus", picture_ ? focus_of(*picture_, state.slide.view, hovered, fonts_) : Json()}});
  }
  // What is shown is what the address gives, so that a link to it shows the same.
  const GivenOptions address = address_of(document, after(action, state, document, picture_.get()));
  state = state_of(document, address, complaint);
  inputs.slide = state.slide;
  show(inputs);
  const Picture* picture = complaint.empty() ? picture_.get() : nullptr;
  const Plan* plan = plan_ ? &*plan_ : nullptr;
  Json whole = {{"options", list_of(address)},
                {"controls", controls_of(bundle_, state, plan, picture)},
                {"source", source_of(state.slide, plan, *inputs.theme)}};
  if (picture != nullptr && plan != nullptr) {
    whole["picture"] = picture_of(*picture, *plan, state.slide.view, fonts_);
  } else {
    whole["problem"] = {{"title", complaint.empty() ? problem_title_ : "The address cannot be read"},
                        {"sentence", complaint.empty() ? problem_ : complaint}};
  }
  return dumped({{"whole", std::move(whole)},
                 {"focus", picture != nullptr ? focus_of(*picture, state.slide.view, {}, fonts_) : Json()}});
}

}  // namespace gridscope::page
