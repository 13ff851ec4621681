#include "app/scene/files/command_line.hpp"

#include <fmt/ranges.h>

#include <algorithm>
#include <ranges>

#include "app/base/error.hpp"
#include "app/base/words.hpp"
#include "app/scene/edit/fills.hpp"
#include "app/scene/edit/picture_options.hpp"
#include "app/scene/files/lessons.hpp"
#include "app/scene/sizes.hpp"

namespace gridscope {
namespace {

class Arguments {
 public:
  std::vector<std::string> words;

  /// A value that starts with a minus would be taken for an option if it stood alone.
  void add(std::string_view option, const std::string& value) {
    if (value.starts_with('-')) return words.push_back(fmt::format("--{}={}", option, value));
    words.insert(words.end(), {fmt::format("--{}", option), value});
  }
  void add_changed(std::string_view option, const auto& value, const auto& usual) {
    if (value != usual) add(option, fmt::to_string(value));
  }
  template <class Enum>
  void add_named(std::string_view option, Enum value, Enum usual, std::span<const std::string_view> names) {
    if (value != usual) add(option, std::string(names[static_cast<std::size_t>(value)]));
  }
};

void add_launch(const Scene& scene, const Scene& lesson, Arguments& arguments) {
  arguments.add("n", compact(scene.data.size, scene.data.rank));
  arguments.add("block", compact(scene.block.size, scene.block.rank));
  if (scene.grid != with_sizes(lesson, {scene.data, scene.block}).grid)
    arguments.add("grid", fmt::to_string(fmt::join(grid_parts(scene.grid), ",")));
  if (!scene.guarded) arguments.words.emplace_back("--no-guard");
  for (const auto& [option, values] :
       {std::pair{"set", &scene.scalars}, {"array", &scene.array_sizes}, {"fill", &scene.fills}}) {
    for (const auto& [name, value] : *values) {
      if (!value.starts_with(file_fill)) arguments.add(option, fmt::format("{}={}", name, value));
    }
  }
  if (!scene.index.empty()) arguments.add("index", fmt::to_string(fmt::join(scene.index, ",")));
  arguments.add_changed("kernel", scene.kernel, "");
  if (scene.shared_bytes) arguments.add("shared", std::to_string(*scene.shared_bytes));
  arguments.add_changed("max-steps", scene.max_steps, default_max_steps);
}

void add_view(const View& view, const View& usual, Arguments& arguments) {
  if (view.kind != ViewKind::mapping || usual.kind != ViewKind::mapping)
    arguments.add("view", std::string(view_names[static_cast<std::size_t>(view.kind)]));
  for (const auto& [name, value] : options_for(view, usual))
    value ? arguments.add(name, *value) : arguments.words.push_back("--" + name);
}

/// Several lessons share a kernel, and the title tells them apart.
std::string lesson_to_name(const Scene& scene) {
  for (const Lesson& lesson : built_in_lessons()) {
    const Scene& own = lesson.document.scene;
    const bool is_one_launch = !lesson.document.pinned && lesson.document.lecture.empty();
    if (is_one_launch && own.lesson == scene.lesson && own.title == scene.title && (own.guarded || !scene.guarded))
      return lesson.name;
  }
  return scene.lesson;
}

}  // namespace

std::vector<std::string> arguments_for(const Document& document) {
  if (document.scene.lesson.empty())
    throw Error("This kernel is not a lesson's, so a command cannot name it. Save the scene, and give that.");
  if (document.pinned) throw Error("A command cannot hold a comparison. Save the scene, and give that.");
  Arguments arguments{{lesson_to_name(document.scene)}};
  const Document lesson = load_document(arguments.words.front());
  const auto keeps = [&](std::map<std::string, std::string> Scene::* choices) {
    return std::ranges::includes(std::views::keys(document.scene.*choices), std::views::keys(lesson.scene.*choices));
  };
  if (lesson.pinned || !keeps(&Scene::scalars) || !keeps(&Scene::array_sizes) || !keeps(&Scene::fills))
    throw Error("A command cannot take back what the lesson sets. Save the scene, and give that.");
  const auto is_the_lessons = [&](const auto& data) { return std::ranges::count(lesson.scene.datasets, data) > 0; };
  const View& view = document.view;
  if (!std::ranges::all_of(document.scene.datasets, is_the_lessons) ||
      view.headline != (view.kind == lesson.view.kind ? lesson.view.headline : "") ||
      view.panels != lesson.view.panels || view.question == Question::number)
    throw Error("A command cannot hold a file's data, a headline or a hidden number. Save the scene, and give that.");
  add_launch(document.scene, lesson.scene, arguments);
  add_view(document.view, lesson.view, arguments);
  const FigureStyle& style = document.figure;
  const FigureStyle usual;
  arguments.add_named("theme", style.theme, usual.theme, theme_names);
  arguments.add_named("preset", style.preset, usual.preset, preset_names);
  if (style.width != usual.width) arguments.add("width", fmt::format("{}pt", style.width));
  arguments.add_changed("scale", style.scale, usual.scale);
  for (const FigureSwitch& each : figure_switches) {
    if (style.*each.value != usual.*each.value)
      arguments.words.push_back(fmt::format("--{}{}", style.*each.value ? "" : "no-", each.name));
  }
  return std::move(arguments.words);
}

std::string shell_line(const std::vector<std::string>& words) {
  constexpr std::string_view harmless = "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789-_.,/:+";
  std::string line;
  for (const std::string& word : words) {
    const std::string_view quote = word.empty() || word.find_first_not_of(harmless) != std::string::npos ? "'" : "";
    line += line.empty() ? "" : " ";
    line += quote;
    for (const char c : word) line += c == '\'' ? R"('\'')" : std::string(1, c);
    line += quote;
  }
  return line;
}

}  // namespace gridscope
