#include "app/cli/document_options.hpp"

#include <fmt/ranges.h>

#include <CLI/CLI.hpp>
#include <ranges>

#include "app/base/error.hpp"
#include "app/base/words.hpp"
#include "app/export/carried_scene.hpp"
#include "app/scene/sizes.hpp"

namespace gridscope {
namespace {

using OptionText = const std::string&;

/// Puts the option's name ahead of any complaint.
void on_behalf_of(std::string_view option, const auto& action) {
  try {
    action();
  } catch (const Error& error) {
    throw Error("{}: {}", option, error.what());
  }
}

void assign(std::map<std::string, std::string>& to, std::string_view pair) {
  const std::size_t equals = pair.find('=');
  if (equals == std::string_view::npos) throw Error("'{}' needs the form NAME=VALUE.", pair);
  to[std::string(trimmed(pair.substr(0, equals)))] = trimmed(pair.substr(equals + 1));
}

double number_in(std::string_view text, double lowest, double highest) {
  text = trimmed(text);
  const std::optional<double> value = as_real(text);
  if (value && *value >= lowest && *value <= highest) return *value;
  throw Error("'{}' is not a number from {} to {}.", text, lowest, highest);
}

double points_in(std::string_view text) {
  constexpr auto units =
      std::to_array<std::pair<std::string_view, double>>({{"pt", 1}, {"in", 72}, {"cm", 72 / 2.54}, {"mm", 72 / 25.4}});
  for (const auto& [unit, points] : units) {
    if (!text.ends_with(unit)) continue;
    const double width = number_in(text.substr(0, text.size() - unit.size()), 0, 1e6) * points;
    if (width >= narrowest_figure && width <= widest_figure) return width;
  }
  throw Error("'{}' is not a width from {}pt to {}pt, in pt, in, cm or mm.", text, narrowest_figure, widest_figure);
}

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

template <class Enum>
Enum named(std::string_view text, std::span<const std::string_view> names) {
  const auto found = std::ranges::find(names, text);
  if (found == names.end()) throw Error("'{}' is not {}.", text, listed({names.begin(), names.end()}, "or"));
  return static_cast<Enum>(found - names.begin());
}

/// What only the mapping shows. An option that changes any of it asks for that view.
auto mapping_choices(const Document& document) {
  const View& view = document.view;
  return std::tuple(view.stage, view.question, view.element_labels, view.flat, view.orbit, view.cameras,
                    view.selected && view.selected->kind == Item::Kind::element, document.figure.formula);
}

std::string form_of(std::span<const std::string_view> names) { return fmt::to_string(fmt::join(names, "|")); }

}  // namespace

CLI::Option* DocumentOptions::add(CLI::App& app, const std::string& name, const std::string& form,
                                  const std::string& help, Change change) {
  const auto note = [this, name, change = std::move(change)](OptionText text) {
    changes_.emplace_back([=](Document& document) { on_behalf_of(name, [&] { change(document, text); }); });
  };
  return app.add_option_function<std::string>(name, note, help)->type_name(form)->trigger_on_parse();
}

void DocumentOptions::add_launch_options(CLI::App& app) {
  const auto add_sizes = [&](const char* name, auto& target, auto parse, const char* help) {
    const auto set = [name, &target, parse](OptionText text) { on_behalf_of(name, [&] { target = parse(text); }); };
    app.add_option_function<std::string>(name, set, help)->type_name("SIZES");
  };
  add_sizes("--n", sizes_.data, parse_shape, "The data's size, x first: 1000, 150,100 or 8,6,4");
  add_sizes("--block", sizes_.block, parse_shape, "The block's dimensions: 256 or 16,16");
  add_sizes("--grid", sizes_.grid, parse_grid,
            "Numbers or C++ expressions, such as 'ceil(n/256.0)'. Default: round up");
  app.add_flag_callback(
      "--no-guard", [this] { changes_.emplace_back([](Document& to) { to.scene.guarded = false; }); },
      "Take out the kernel's boundary check");
  add(app, "--set", "NAME=VALUE", "A scalar argument",
      [](Document& to, OptionText text) { assign(to.scene.scalars, text); });
  add(app, "--array", "NAME=SIZES", "An array's size in elements",
      [](Document& to, OptionText text) { assign(to.scene.array_sizes, text); });
  add(app, "--fill", "NAME=HOW", "An array's contents: zero, iota or random:LO:HI; or host, for a host pointer",
      [](Document& to, OptionText text) { assign(to.scene.fills, text); });
  add(app, "--index", "NAMES", "The variables that are a thread's place in the data, x first",
      [](Document& to, OptionText text) { to.scene.index = split_dimensions(text); });
  add(app, "--shared", "BYTES", "Dynamic shared memory",
      [](Document& to, OptionText text) { to.scene.shared_bytes = parse_count(text); });
  add(app, "--kernel", "NAME", "Which kernel of the source",
      [](Document& to, OptionText text) { to.scene.kernel = text; });
  add(app, "--max-steps", "N", "How often a thread may go round loops",
      [](Document& to, OptionText text) { to.scene.max_steps = parse_count(text); });
  app.add_option_function<std::string>(
         "--view",
         [this](OptionText text) { on_behalf_of("--view", [&] { view_ = named<ViewKind>(text, view_names); }); },
         "What to show: " + form_of(view_names))
      ->type_name("VIEW");
}

void DocumentOptions::add_picture_options(CLI::App& app) {
  app.option_defaults()->group("PICTURE");
  add(app, "--theme", form_of(theme_names), "The colours",
      [](Document& to, OptionText text) { to.figure.theme = named<ThemeName>(text, theme_names); });
  add(app, "--labels", form_of(label_names), "What is written on threads",
      [](Document& to, OptionText text) { to.view.labels = named<Labels>(text, label_names); });
  add(app, "--stage", "STAGE", "How far it is built up: " + form_of(stage_names),
      [](Document& to, OptionText text) { to.view.stage = named<Stage>(text, stage_names); });
  add(app, "--question", form_of(question_names), "Ask this, and hide the answer",
      [](Document& to, OptionText text) { to.view.question = named<Question>(text, question_names); });
  add(app, "--thread", "N", "Select a thread, numbered over the whole launch",
      [](Document& to, OptionText text) { to.view.selected = {Item::Kind::thread, parse_count(text)}; });
  add(app, "--element", "N|NAME[N]", "Select an element",
      [](Document& to, OptionText text) { to.view.selected = element_in(text); });
  add(app, "--elements", form_of(element_label_names), "What is written on elements",
      [](Document& to, OptionText text) { to.view.element_labels = named<ElementLabels>(text, element_label_names); });
  app.add_flag_function(
      "--flat,!--no-flat",
      [this](std::int64_t count) { changes_.emplace_back([count](Document& to) { to.view.flat = count > 0; }); },
      "Also show the array as the line that it is in memory");
  add(app, "--access", "N", "The memory view's access, from 1 in the source's order. Default: the worst",
      [](Document& to, OptionText text) { to.view.access = parse_count(text); });
  add(app, "--request", "N", "Which of the warp's requests with it, from 1. Default: the worst",
      [](Document& to, OptionText text) { to.view.request = parse_count(text); });
  add(app, "--step", "N", "The steps view's step, from 1. Default: the last",
      [](Document& to, OptionText text) { to.view.step = parse_count(text); });
  app.add_flag_function(
      "--one-warp,!--whole-block",
      [this](std::int64_t count) { changes_.emplace_back([count](Document& to) { to.view.one_warp = count > 0; }); },
      "Step only the selected thread's warp");
  add(app, "--card", "CARD", "The GPU to model: " + form_of(card_names),
      [](Document& to, OptionText text) { to.view.card = named<CardChoice>(text, card_names); });
  add(app, "--yaw", "RADIANS", "Orbit a volume to the right",
      [](Document& to, OptionText text) { to.view.orbit.yaw = number_in(text, -widest_yaw, widest_yaw); });
  add(app, "--pitch", "RADIANS", "Orbit it upwards",
      [](Document& to, OptionText text) { to.view.orbit.pitch = number_in(text, -steepest_pitch, steepest_pitch); });
  add(app, "--pull-apart", "0..1", "Part its blocks",
      [](Document& to, OptionText text) { to.view.orbit.pulled_apart = number_in(text, 0, 1); });
  add(app, "--cut-away", "0..1", "Cut off its near corner",
      [](Document& to, OptionText text) { to.view.orbit.cut_away = number_in(text, 0, 1); });
  for (std::size_t i = 0; i < camera_names.size(); ++i) {
    add(app, fmt::format("--zoom-{}", camera_names[i]), "ZOOM,X,Y", "That panel's zoom and centre",
        [i](Document& to, OptionText text) { to.view.cameras[i] = camera_in(text); });
  }
  app.option_defaults()->group("FIGURE");
  add(app, "--preset", form_of(preset_names), "What it is laid out for. Default: page",
      [](Document& to, OptionText text) { to.figure.preset = named<Preset>(text, preset_names); });
  add(app, "--width", "LENGTH", "In place of the preset's: 12cm, 5in, 400pt",
      [](Document& to, OptionText text) { to.figure.width = points_in(text); });
  add(app, "--scale", "N", "A PNG's pixels to the point. Default: 3",
      [](Document& to, OptionText text) { to.figure.scale = number_in(text, smallest_scale, largest_scale); });
  for (const FigureSwitch& each : figure_switches) {
    const auto set = [this, &each](std::int64_t count) {
      changes_.emplace_back([&each, count](Document& to) { to.figure.*each.value = count > 0; });
    };
    app.add_flag_function(fmt::format("--{0},!--no-{0}", each.name), set, std::string(each.meaning));
  }
}

Document DocumentOptions::apply_to(const std::string& name) const {
  Document document;
  if (name.find_first_of("./") != std::string::npos) {
    document = open_document(name);
  } else if (!name.empty()) {
    document = load_document(name);
  }
  document.scene = name.empty() ? scene_for(sizes_) : with_sizes(std::move(document.scene), sizes_);
  const Document before = document;
  for (const auto& change : changes_) change(document);
  document.view.kind =
      view_.value_or(mapping_choices(document) != mapping_choices(before) ? ViewKind::mapping : document.view.kind);
  return document;
}

}  // namespace gridscope
