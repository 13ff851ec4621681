#include "app/scene/edit/picture_options.hpp"

#include <ranges>

#include "app/scene/edit/option_text.hpp"
#include "app/scene/sizes.hpp"

namespace gridscope {
namespace {

using OptionText = const std::string&;

Camera camera_in(std::string_view text) {
  std::vector<std::string_view> parts;
  for (const auto part : std::views::split(text, ',')) parts.emplace_back(part.begin(), part.end());
  if (parts.size() != 3) throw Error("'{}' needs the form ZOOM,X,Y.", text);
  return {
      number_in(parts[0], 1, farthest_camera),
      {number_in(parts[1], -farthest_camera, farthest_camera), number_in(parts[2], -farthest_camera, farthest_camera)}};
}

Item element_in(std::string_view text) {
  const std::size_t open = text.rfind('[');
  if (open == std::string_view::npos || !text.ends_with(']')) return {Item::Kind::element, parse_count(text)};
  return {Item::Kind::element, parse_count(text.substr(open + 1, text.size() - open - 2)),
          std::string(text.substr(0, open))};
}

std::vector<PictureOption> options_of_views() {
  // A question about a number needs a scene, which says which number.
  static constexpr std::span questions = std::span(question_names).first<3>();
  return {
      {"theme", form_of(theme_names), "Choose the colours.",
       [](Document& to, OptionText text) { to.figure.theme = named<ThemeName>(text, theme_names); }},
      {"labels", form_of(label_names), "Choose what is written on the threads.",
       [](Document& to, OptionText text) { to.view.labels = named<Labels>(text, label_names); }},
      {"stage", "STAGE", fmt::format("Build the picture only up to this stage: {}.", choices_of(stage_names)),
       [](Document& to, OptionText text) { to.view.stage = named<Stage>(text, stage_names); }},
      {"question", form_of(questions), "Ask the audience a question, and hide the answer.",
       [](Document& to, OptionText text) { to.view.question = named<Question>(text, questions); }},
      {"thread", "N", "Select a thread by its number in the whole launch.",
       [](Document& to, OptionText text) { to.view.selected = {Item::Kind::thread, parse_count(text)}; }},
      {"element", "N|NAME[N]", "Select an element of an array.",
       [](Document& to, OptionText text) { to.view.selected = element_in(text); }},
      {"elements", form_of(element_label_names), "Choose what is written on the elements.",
       [](Document& to, OptionText text) { to.view.element_labels = named<ElementLabels>(text, element_label_names); }},
      {"flat", "", "Also show the array as one line, as it lies in memory.",
       [](Document& to, OptionText text) { to.view.flat = text == "flat"; }, "no-flat"},
      {"access", "N",
       "In the memory view, show this access. The first in the source is 1. The default is the worst one.",
       [](Document& to, OptionText text) { to.view.access = parse_count(text); }},
      {"request", "N",
       "In the memory view, show this request of the warp. The first is 1. The default is the worst one.",
       [](Document& to, OptionText text) { to.view.request = parse_count(text); }},
      {"step", "N", "In the steps view, show this step, and in the tiles view this phase. The first is 1.",
       [](Document& to, OptionText text) { to.view.step = parse_count(text); }},
      {"one-warp", "", "In the steps view, follow only the selected thread's warp, or its whole block.",
       [](Document& to, OptionText text) { to.view.one_warp = text == "one-warp"; }, "whole-block"},
      {"card", "CARD", fmt::format("Choose the GPU for the sms and shapes views: {}.", choices_of(card_names)),
       [](Document& to, OptionText text) { to.view.card = named<CardChoice>(text, card_names); }}};
}

std::vector<PictureOption> with_camera_options(std::vector<PictureOption> options) {
  options.insert(
      options.end(),
      {{"yaw", "RADIANS", "Move the 3D camera to the right.",
        [](Document& to, OptionText text) { to.view.orbit.yaw = number_in(text, -widest_yaw, widest_yaw); }},
       {"pitch", "RADIANS", "Move the 3D camera up.",
        [](Document& to, OptionText text) { to.view.orbit.pitch = number_in(text, -steepest_pitch, steepest_pitch); }},
       {"pull-apart", "0..1", "Move the blocks of a 3D picture apart.",
        [](Document& to, OptionText text) { to.view.orbit.pulled_apart = number_in(text, 0, 1); }},
       {"cut-away", "0..1", "Cut off the near corner of a 3D picture.",
        [](Document& to, OptionText text) { to.view.orbit.cut_away = number_in(text, 0, 1); }}});
  for (std::size_t i = 0; i < camera_names.size(); ++i) {
    options.push_back({fmt::format("zoom-{}", camera_names[i]), "ZOOM,X,Y",
                       fmt::format("Set the zoom and the centre of the {} panel.", camera_names[i]),
                       [i](Document& to, OptionText text) { to.view.cameras[i] = camera_in(text); }});
  }
  return options;
}

}  // namespace

const std::vector<PictureOption>& picture_options() {
  static const std::vector<PictureOption> all = with_camera_options(options_of_views());
  return all;
}

GivenOptions options_for(const View& view, const View& usual) {
  GivenOptions options;
  const auto add_number = [&](const char* name, auto value, auto usual_value) {
    if (value != usual_value) options.push_back({name, fmt::to_string(value)});
  };
  const auto add_named = [&](const char* name, auto View::* member, std::span<const std::string_view> names) {
    if (view.*member != usual.*member)
      options.push_back({name, std::string(names[static_cast<std::size_t>(view.*member)])});
  };
  add_number("access", view.access, usual.access);
  add_number("request", view.request, usual.request);
  add_number("step", view.step, usual.step);
  if (view.one_warp != usual.one_warp) options.push_back({view.one_warp ? "one-warp" : "whole-block"});
  add_named("card", &View::card, card_names);
  add_named("stage", &View::stage, stage_names);
  add_named("question", &View::question, question_names);
  add_named("labels", &View::labels, label_names);
  add_named("elements", &View::element_labels, element_label_names);
  if (view.flat != usual.flat) options.push_back({view.flat ? "flat" : "no-flat"});
  if (const std::optional<Item>& item = view.selected; item && item != usual.selected) {
    options.push_back(
        {std::string(item_names[static_cast<std::size_t>(item->kind)]),
         item->array.empty() ? std::to_string(item->number) : fmt::format("{}[{}]", item->array, item->number)});
  }
  add_number("yaw", view.orbit.yaw, usual.orbit.yaw);
  add_number("pitch", view.orbit.pitch, usual.orbit.pitch);
  add_number("pull-apart", view.orbit.pulled_apart, usual.orbit.pulled_apart);
  add_number("cut-away", view.orbit.cut_away, usual.orbit.cut_away);
  for (std::size_t i = 0; i < view.cameras.size(); ++i) {
    const auto& [zoom, centre] = view.cameras[i];
    if (view.cameras[i] != usual.cameras[i] && std::max(zoom, usual.cameras[i].zoom) > 1)
      options.push_back({fmt::format("zoom-{}", camera_names[i]), fmt::format("{},{},{}", zoom, centre.x, centre.y)});
  }
  return options;
}

}  // namespace gridscope
