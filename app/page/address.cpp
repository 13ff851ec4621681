#include "app/page/address.hpp"

#include <fmt/ranges.h>

#include "app/base/words.hpp"
#include "app/figure/views.hpp"
#include "app/scene/edit/option_text.hpp"
#include "app/scene/files/lessons.hpp"
#include "app/scene/sizes.hpp"

namespace gridscope::page {
namespace {

Count place_in(const std::string& text, Count first, std::size_t count, std::string_view noun) {
  const Count number = parse_count(text);
  if (number < first || std::cmp_greater(number, count))
    throw Error("This page has {}.",
                count == 0 ? fmt::format("no {}s", noun) : counted(static_cast<Count>(count), noun));
  return number;
}

/// These options come first, wherever they stand.
void choose_start(const Document& document, const std::string& name, const std::string& text, Start& start) {
  if (name == "slide") start = {.step = place_in(text, first_step(document), document.lecture.size(), "slide")};
  if (name == "experiment") start = {.experiment = place_in(text, 1, document.guide.experiments.size(), "experiment")};
}

/// The view's step, its own headline and a hidden number all belong to one kind of view.
View with_kind(View view, ViewKind kind) {
  if (view.kind == kind) return view;
  view.kind = kind;
  view.headline.clear();
  view.step = 0;
  if (view.question == Question::number) view.question = Question::none;
  return view;
}

void apply_option(const std::string& name, const std::string& text, Sizes& sizes, Document& to) {
  const auto is_named = [&](const PictureOption& each) {
    return each.name == name || (each.opposite == name && !name.empty());
  };
  const auto option = std::ranges::find_if(picture_options(), is_named);
  if (option != picture_options().end()) {
    option->apply(to, option->opposite.empty() ? text : name);
  } else if (name == "n" || name == "block") {
    (name == "n" ? sizes.data : sizes.block) = parse_shape(text);
  } else if (name == "grid") {
    sizes.grid = parse_grid(text);
  } else if (name == "guard" || name == "no-guard") {
    to.scene.guarded = name == "guard";
  } else if (name == "set") {
    auto [scalar, value] = split_pair(text);
    to.scene.scalars[scalar] = std::move(value);
  } else if (name == "shared") {
    to.scene.shared_bytes = parse_count(text);
  } else if (name == "no-selection") {
    to.view.selected.reset();
  } else if (!is_any_of(name, {"view", "slide", "experiment"})) {
    throw Error("A live page has no such option. It takes n, block, grid, no-guard and view, among others.");
  }
}

}  // namespace

Count first_step(const Document& document) {
  const auto is_own = [&](Slide step) {
    const bool is_same = step == document.slide();
    step.view.question = Question::none;
    return is_same || step == document.slide();
  };
  return std::ranges::any_of(document.lecture, is_own) ? 1 : 0;
}

const Slide& slide_at(const Document& document, const Start& start) {
  if (start.experiment > 0) return document.guide.experiments[start.experiment - 1].slide;
  return start.step > 0 ? document.lecture[start.step - 1] : document.slide();
}

State state_of(const Document& document, const GivenOptions& options, std::string& complaint) {
  const auto for_each_option = [&](const auto& read) {
    for (const GivenOption& option : options) {
      try {
        on_behalf_of(option.name, [&] { read(option.name, option.value.value_or("")); });
      } catch (const Error& error) {
        complaint = error.what();
      }
    }
  };
  Start start{.step = first_step(document)};
  for_each_option([&](const std::string& name, const std::string& text) { choose_start(document, name, text, start); });
  const Slide& base = slide_at(document, start);
  Document changed{base};
  for_each_option([&](const std::string& name, const std::string& text) {
    if (name != "view") return;
    changed.view = with_kind(base.view, named<ViewKind>(text, std::span(view_names).first(views_of(base.scene))));
  });
  Sizes sizes;
  for_each_option([&](const std::string& name, const std::string& text) { apply_option(name, text, sizes, changed); });
  changed.scene = with_sizes(std::move(changed.scene), sizes);
  // The author's own headline may give numbers that hold only for the author's launch.
  if (changed.scene != base.scene) changed.view.headline.clear();
  return {start, changed.slide()};
}

GivenOptions address_of(const Document& document, const State& state) {
  const auto& [scene, view, note, pinned] = state.slide;
  const Slide& base = slide_at(document, state.start);
  GivenOptions options;
  if (state.start.experiment > 0) {
    options.push_back({"experiment", std::to_string(state.start.experiment)});
  } else if (state.start.step != first_step(document)) {
    options.push_back({"slide", std::to_string(state.start.step)});
  }
  Sizes sizes;
  if (scene.data != base.scene.data)
    options.push_back({"n", compact(sizes.data.emplace(scene.data).size, scene.data.rank)});
  if (scene.block != base.scene.block)
    options.push_back({"block", compact(sizes.block.emplace(scene.block).size, scene.block.rank)});
  if (scene.grid != with_sizes(base.scene, sizes).grid) options.push_back({"grid", grid_text(scene.grid)});
  if (scene.guarded != base.scene.guarded) options.push_back({scene.guarded ? "guard" : "no-guard"});
  for (const auto& scalar : scene.scalars) {
    if (std::ranges::count(base.scene.scalars, scalar) == 0)
      options.push_back({"set", scalar.first + "=" + scalar.second});
  }
  if (scene.shared_bytes && scene.shared_bytes != base.scene.shared_bytes)
    options.push_back({"shared", std::to_string(*scene.shared_bytes)});
  if (view.kind != base.view.kind)
    options.push_back({"view", std::string(view_names[static_cast<std::size_t>(view.kind)])});
  if (base.view.selected && !view.selected) options.push_back({"no-selection"});
  std::ranges::move(options_for(view, with_kind(base.view, view.kind)), std::back_inserter(options));
  return options;
}

std::string grid_text(const GridChoice& grid) { return fmt::to_string(fmt::join(grid_parts(grid), ",")); }

}  // namespace gridscope::page
