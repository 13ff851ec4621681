#include <fmt/ranges.h>

#include "app/scene/lessons.hpp"
#include "app/scene/scene_file.hpp"
#include "app/scene/sizes.hpp"
#include "app/scene/toml_section.hpp"

namespace gridscope {
namespace {

/// A list of sizes, or one string as an option would take it.
template <class Parse>
auto sizes(TomlSection& section, std::string_view key, Parse parse) -> std::optional<decltype(parse(""))> {
  const std::optional<std::vector<std::string>> parts = section.texts(key);
  try {
    return parts ? std::optional(parse(fmt::to_string(fmt::join(*parts, ",")))) : std::nullopt;
  } catch (const Error& error) {
    section.fail(key, error.what());
  }
}

Scene read_launch(TomlSection& top, const std::optional<Scene>& base) {
  TomlSection launch = top.section("launch");
  const Sizes chosen{sizes(launch, "n", parse_shape), sizes(launch, "block", parse_shape),
                     sizes(launch, "grid", parse_grid)};
  TomlSection kernel = top.section("kernel");
  std::size_t lesson = lesson_names.size();
  kernel.choose("lesson", lesson, lesson_names);
  Scene scene = lesson < lesson_names.size() ? with_sizes(load_lesson(lesson_names[lesson]), chosen)
                : base                       ? with_sizes(*base, chosen)
                                             : scene_for(chosen);

  std::string source = scene.source;
  kernel.read("source", source);
  const bool own_kernel = kernel.find("source") != nullptr && (source != scene.source || scene.lesson.empty());
  if (own_kernel)
    scene = {.title = "Your kernel", .source = source, .data = scene.data, .block = scene.block, .grid = scene.grid};
  kernel.read("name", scene.kernel);
  kernel.read("guard", scene.guard);
  kernel.read("check", scene.guarded);
  kernel.finish();

  launch.read("shared", scene.shared_bytes);
  launch.read("max_steps", scene.max_steps);
  scene.index = launch.texts("index").value_or(scene.index);
  launch.read("set", scene.scalars);
  launch.read("array", scene.array_sizes);
  launch.read("fill", scene.fills);
  launch.finish();
  top.read("title", scene.title);
  return scene;
}

void read_view(TomlSection section, View& view) {
  section.choose("stage", view.stage, stage_names);
  section.choose("question", view.question, question_names);
  section.choose("labels", view.labels, label_names);
  for (const Item::Kind kind : {Item::Kind::thread, Item::Kind::element}) {
    const std::string_view key = item_names[static_cast<std::size_t>(kind)];
    Count number = -1;
    section.read(key, number);
    if (number >= 0 && view.selected) section.fail(key, "only a thread or an element can be selected, not both.");
    if (number >= 0) view.selected = {kind, number};
  }
  section.read("yaw", view.orbit.yaw, -widest_yaw, widest_yaw);
  section.read("pitch", view.orbit.pitch, -steepest_pitch, steepest_pitch);
  section.read("pull_apart", view.orbit.pulled_apart, 0, 1);
  section.read("cut_away", view.orbit.cut_away, 0, 1);
  TomlSection cameras = section.section("camera");
  for (std::size_t i = 0; i < view.cameras.size(); ++i) {
    TomlSection camera = cameras.section(camera_names[i]);
    camera.read("zoom", view.cameras[i].zoom, 1, farthest_camera);
    camera.read("x", view.cameras[i].centre.x, -farthest_camera, farthest_camera);
    camera.read("y", view.cameras[i].centre.y, -farthest_camera, farthest_camera);
    camera.finish();
  }
  cameras.finish();
  section.finish();
}

Slide read_slide(TomlSection& section, const std::optional<Scene>& base) {
  Slide slide{read_launch(section, base)};
  section.read("note", slide.note);
  read_view(section.section("view"), slide.view);
  if (section.find("pinned") != nullptr) {
    TomlSection pinned = section.section("pinned");
    slide.pinned = read_launch(pinned, slide.scene);
    pinned.finish();
  }
  return slide;
}

void read_figure(TomlSection section, FigureStyle& style) {
  section.choose("theme", style.theme, theme_names);
  section.choose("preset", style.preset, preset_names);
  section.read("width", style.width, narrowest_figure, widest_figure);
  section.read("scale", style.scale, smallest_scale, largest_scale);
  for (const FigureSwitch& each : figure_switches) section.read(each.name, style.*each.value);
  section.finish();
}

}  // namespace

Document read_scene(std::string_view text, std::string_view file, const std::optional<Scene>& base) {
  toml::table table;
  try {
    table = toml::parse(text);
  } catch (const toml::parse_error& error) {
    throw Error("{}, line {}: this is not TOML in UTF-8. {}.", file, error.source().begin.line, error.description());
  }
  TomlSection top(&table, "", file);
  std::int64_t format = 0;
  top.read("format", format);
  if (format == 0) top.fail("format", fmt::format("a scene starts with the line  format = {}", scene_format));
  if (format > scene_format) {
    top.fail("format",
             fmt::format("this scene is from a newer gridscope. It has format {}, and this one reads up to {}.", format,
                         scene_format));
  }
  Document document{read_slide(top, base)};
  for (TomlSection& step : top.sections("step")) {
    document.lecture.push_back(
        read_slide(step, document.lecture.empty() ? document.scene : document.lecture.back().scene));
    step.finish();
  }
  // A lecture with no launch of its own opens on its first step.
  if (!document.lecture.empty() && top.find("launch") == nullptr) document.slide() = document.lecture.front();
  read_figure(top.section("figure"), document.figure);
  top.finish();
  return document;
}

}  // namespace gridscope
