#include "app/cli/document_options.hpp"

#include <CLI/CLI.hpp>

#include "app/base/error.hpp"
#include "app/base/words.hpp"
#include "app/data/data_file.hpp"
#include "app/export/carried_scene.hpp"
#include "app/scene/edit/fills.hpp"
#include "app/scene/edit/option_text.hpp"
#include "app/scene/edit/picture_options.hpp"
#include "app/scene/sizes.hpp"

namespace gridscope {
namespace {

using OptionText = const std::string&;

void assign(std::map<std::string, std::string>& to, std::string_view pair) {
  auto [name, value] = split_pair(pair);
  to[name] = std::move(value);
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

/// Returns the choices that only the mapping shows. An option that changes any of them asks for that view.
auto mapping_choices(const Document& document) {
  const View& view = document.view;
  return std::tuple(view.stage, view.question, view.flat, view.orbit, view.cameras,
                    view.selected && view.selected->kind == Item::Kind::element, document.figure.formula);
}

}  // namespace

void DocumentOptions::add(CLI::App& app, const std::string& name, const std::string& form, const std::string& help,
                          Change change) {
  const auto note = [this, name, change = std::move(change)](OptionText text) {
    replaces_main_ = replaces_main_ || is_any_of(name, {"--set", "--array", "--fill", "--shared"});
    changes_.emplace_back([=](Document& document) { on_behalf_of(name, [&] { change(document, text); }); });
  };
  app.add_option_function<std::string>(name, note, help)->type_name(form)->trigger_on_parse();
}

void DocumentOptions::fill(Document& document, std::string_view pair) const {
  const auto [array, how] = split_pair(pair);
  Scene& scene = document.scene;
  if (how.empty()) throw Error("'{}' does not say how to fill the array.", pair);
  if (how.starts_with(file_fill)) {
    const std::filesystem::path file = how.substr(file_fill.size());
    set_fill(scene, array, file, read_data_file(file));
  } else {
    set_fill(scene, array, how);
  }
  if (!is_own_data(how)) return;
  document.view.element_labels = ElementLabels::value;
  sizes_.data ? void(scene.array_sizes.erase(array)) : size_by_fill(scene, array);
  if (stated_sizes_.contains(array)) scene.array_sizes[array] = stated_sizes_.at(array);
}

void DocumentOptions::add_launch_options(CLI::App& app) {
  app.option_defaults()->group("Options for the launch");
  const auto add_sizes = [&](const char* name, auto& target, auto parse, const char* help) {
    const auto set = [name, &target, parse](OptionText text) { on_behalf_of(name, [&] { target = parse(text); }); };
    app.add_option_function<std::string>(name, set, help)->type_name("SIZES");
  };
  add_sizes("--n", sizes_.data, parse_shape, "Set the size of the data, x first: 1000 or 150,100 or 8,6,4.");
  add_sizes("--block", sizes_.block, parse_shape, "Set the size of a block: 256 or 16,16.");
  add_sizes(
      "--grid", sizes_.grid, parse_grid,
      "Set the size of the grid, as numbers or as C++ such as 'ceil(n/256.0)'. By default the grid covers the data.");
  app.add_flag_callback(
      "--no-guard", [this] { changes_.emplace_back([](Document& to) { to.scene.guarded = false; }); },
      "Run the kernel without its boundary check.");
  add(app, "--set", "NAME=VALUE", "Set an argument of the kernel that is a number.",
      [](Document& to, OptionText text) { assign(to.scene.scalars, text); });
  add(app, "--array", "NAME=SIZES", "Set the size of an array, in elements.", [this](Document& to, OptionText text) {
    assign(to.scene.array_sizes, text);
    assign(stated_sizes_, text);
  });
  add(app, "--fill", "NAME=HOW",
      "Fill an array. HOW is zero, iota (0, 1, 2 and so on), offsets (0, 2, 5, 9 and so on), random:LO:HI or unset. "
      "Your own data is list:3,1,4, text:WORDS, or file:PATH for a PNG, JPEG, CSV or .npy. With host, the kernel gets "
      "a pointer to host memory.",
      [this](Document& to, OptionText text) { fill(to, text); });
  add(app, "--index", "NAMES", "Name the variables that hold a thread's place in the data, x first.",
      [](Document& to, OptionText text) { to.scene.index = split_dimensions(text); });
  add(app, "--shared", "BYTES", "Set the dynamic shared memory of each block.",
      [](Document& to, OptionText text) { to.scene.shared_bytes = parse_count(text); });
  add(app, "--kernel", "NAME", "Choose a kernel, if the source has several.",
      [](Document& to, OptionText text) { to.scene.kernel = text; });
  add(app, "--max-steps", "N", "Stop a thread after this many turns of loops.",
      [](Document& to, OptionText text) { to.scene.max_steps = parse_count(text); });
  app.add_option_function<std::string>(
         "--view",
         [this](OptionText text) { on_behalf_of("--view", [&] { view_ = named<ViewKind>(text, view_names); }); },
         fmt::format("Choose what to show: {}.", choices_of(view_names)))
      ->type_name("VIEW");
  app.option_defaults()->group("Options");
}

void DocumentOptions::add_no_run_option(CLI::App& app) {
  app.add_flag_callback(
      "--no-run", [this] { replaces_main_ = true; }, "Do not run the file's main. Each kernel gets an assumed launch.");
}

void DocumentOptions::add_picture_options(CLI::App& app) {
  app.option_defaults()->group("Options for the picture");
  for (const PictureOption& option : picture_options()) {
    if (option.opposite.empty()) {
      add(app, "--" + option.name, option.form, option.help, option.apply);
      continue;
    }
    const auto set = [this, &option](std::int64_t count) {
      changes_.emplace_back(
          [&option, count](Document& to) { option.apply(to, count > 0 ? option.name : option.opposite); });
    };
    app.add_flag_function(fmt::format("--{},!--{}", option.name, option.opposite), set, option.help);
  }
  add_figure_options(app);
}

void DocumentOptions::add_figure_options(CLI::App& app) {
  app.option_defaults()->group("Options for an exported figure");
  add(app, "--preset", form_of(preset_names), "Choose where the figure will be used. The default is page.",
      [](Document& to, OptionText text) { to.figure.preset = named<Preset>(text, preset_names); });
  add(app, "--width", "LENGTH", "Set another width, such as 12cm, 5in or 400pt.",
      [](Document& to, OptionText text) { to.figure.width = points_in(text); });
  add(app, "--scale", "N", "Set how many pixels a PNG has for each point. The default is 3.",
      [](Document& to, OptionText text) { to.figure.scale = number_in(text, smallest_scale, largest_scale); });
  for (const FigureSwitch& each : figure_switches) {
    const auto set = [this, &each](std::int64_t count) {
      changes_.emplace_back([&each, count](Document& to) { to.figure.*each.value = count > 0; });
    };
    app.add_flag_function(fmt::format("--{0},!--no-{0}", each.name), set,
                          fmt::format("Turn this on or off: {}. It is {} by default.", lower_case(each.meaning),
                                      FigureStyle().*each.value ? "on" : "off"));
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
  const bool labels_elements = document.view.element_labels != before.view.element_labels &&
                               document.view.kind != ViewKind::tiles && document.scene.fills == before.scene.fills;
  const bool needs_mapping = labels_elements || mapping_choices(document) != mapping_choices(before);
  document.view.kind = view_.value_or(needs_mapping ? ViewKind::mapping : document.view.kind);
  // A lesson's own headline is about its own picture.
  if (!document.guide.experiments.empty() && document.view.kind != before.view.kind) document.view.headline.clear();
  return document;
}

}  // namespace gridscope
