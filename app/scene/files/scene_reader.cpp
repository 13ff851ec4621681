#include <fmt/ranges.h>

#include "app/base/words.hpp"
#include "app/platform/files.hpp"
#include "app/scene/edit/source_edits.hpp"
#include "app/scene/files/capture_file.hpp"
#include "app/scene/files/carried_data.hpp"
#include "app/scene/files/exercise_file.hpp"
#include "app/scene/files/lessons.hpp"
#include "app/scene/files/scene_file.hpp"
#include "app/scene/files/toml_section.hpp"
#include "app/scene/sizes.hpp"

namespace gridscope {
namespace {

/// All slides of a file share these.
struct SceneFile {
  std::int64_t format;
  CarriedData data;
};

/// Reads a list of sizes, or one string as an option would take it.
template <class Parse>
auto sizes(TomlSection& section, std::string_view key, Parse parse) -> std::optional<decltype(parse(""))> {
  const std::optional<std::vector<std::string>> parts = section.texts(key);
  try {
    return parts ? std::optional(parse(fmt::to_string(fmt::join(*parts, ",")))) : std::nullopt;
  } catch (const Error& error) {
    section.fail(key, error.what());
  }
}

/// A file that has the source stands alone. It takes only the sizes from the scene that it started from, and also the
/// names if the kernel is the same.
Scene with_stated_source(const Scene& start, std::string source) {
  Scene scene{.title = std::string(own_kernel_title),
              .source = std::move(source),
              .data = start.data,
              .block = start.block,
              .grid = start.grid};
  if (scene.source != start.source || start.lesson.empty()) return scene;
  scene.lesson = start.lesson;
  scene.title = start.title;
  scene.guard = start.guard;
  scene.guarded = start.guarded;
  return scene;
}

void replace_in_source(TomlSection& kernel, Scene& scene) {
  const std::vector<std::string> pairs = kernel.texts("replace").value_or(std::vector<std::string>());
  if (pairs.size() % 2 != 0) kernel.fail("replace", "expected each old text to be followed by its new one.");
  for (std::size_t i = 0; i < pairs.size(); i += 2) {
    std::string source = scene.source;
    const std::size_t at = source.find(pairs[i]);
    if (at == std::string::npos) kernel.fail("replace", fmt::format("the source has no '{}'.", pairs[i]));
    replace_source(scene, source.replace(at, pairs[i].size(), pairs[i + 1]));
  }
}

Guesses read_guesses(TomlSection section) {
  Guesses guesses{sizes(section, "n", parse_shape), sizes(section, "block", parse_shape),
                  sizes(section, "grid", parse_grid)};
  section.read("shared", guesses.shared_bytes);
  section.read("from_host", guesses.from_host);
  section.read("set", guesses.scalars);
  section.read("array", guesses.array_sizes);
  section.read("fill", guesses.fills);
  section.read("doubt", guesses.doubts);
  section.read("remark", guesses.remarks);
  section.finish();
  return guesses;
}

Scene read_launch(TomlSection& top, const std::optional<Scene>& base, SceneFile& file) {
  TomlSection launch = top.section("launch");
  const Sizes chosen{sizes(launch, "n", parse_shape), sizes(launch, "block", parse_shape),
                     sizes(launch, "grid", parse_grid)};
  TomlSection kernel = top.section("kernel");
  std::size_t lesson = lesson_names.size();
  kernel.choose("lesson", lesson, lesson_names);
  Scene scene = lesson < lesson_names.size() ? with_sizes(load_lesson(lesson_names[lesson]), chosen)
                : base                       ? with_sizes(*base, chosen)
                                             : scene_for(chosen);
  if (std::optional<std::string> source = stated_source(kernel, "source")) {
    scene = with_stated_source(scene, std::move(*source));
    // Format 1 had no dynamic shared memory unless it said so.
    if (file.format == 1 && scene.lesson.empty()) scene.shared_bytes = 0;
  }
  replace_in_source(kernel, scene);
  kernel.read("name", scene.kernel);
  kernel.read("guard", scene.guard);
  kernel.read("check", scene.guarded);
  kernel.finish();

  if (launch.find("shared") != nullptr) launch.read("shared", scene.shared_bytes.emplace());
  launch.read("open_n", scene.open_data);
  launch.read("open_block", scene.open_block);
  launch.read("open_arguments", scene.open_arguments);
  if (launch.find("guessed") != nullptr) scene.guesses = read_guesses(launch.section("guessed"));
  launch.read("max_steps", scene.max_steps);
  scene.index = launch.texts("index").value_or(scene.index);
  launch.read("set", scene.scalars);
  launch.read("array", scene.array_sizes);
  file.data.read_fills(launch, scene);
  launch.finish();
  if (top.find("capture") != nullptr) scene.capture = read_capture(top.section("capture"));
  top.read("title", scene.title);
  return scene;
}

/// In a file, the scene of an exercise is its reference. In memory it is the attempt.
Scene read_launch_or_exercise(TomlSection& top, const std::optional<Scene>& base, SceneFile& file) {
  Scene scene = read_launch(top, base, file);
  if (top.find("exercise") == nullptr) return scene;
  if (scene.exercise) top.fail("exercise", "an exercise needs its reference in kernel.source.");
  TomlSection section = top.section("exercise");
  Scene attempt = first_attempt(read_exercise(section, std::move(scene)));
  if (section.find("attempt") != nullptr) {
    TomlSection own = section.section("attempt");
    const SharedExercise exercise = attempt.exercise;
    attempt = read_launch(own, attempt, file);
    attempt.title = exercise->reference.title;
    attempt.exercise = exercise;
    own.finish();
  }
  section.finish();
  return attempt;
}

/// Reads what a lecturer adds to a view.
void read_presentation(TomlSection& section, View& view) {
  section.read("number", view.asked.text);
  section.read("number_label", view.asked.label);
  section.read("still", view.still);
  section.read("headline", view.headline);
  if (const std::optional<std::vector<std::string>> sides = section.texts("sides")) {
    if (sides->size() != 2) section.fail("sides", "expected two names, the pinned launch's first.");
    view.sides = {sides->front(), sides->back()};
  }
  TomlSection panels = section.section("panels");
  for (const auto& [name, panel] : panel_names) {
    if (panels.find(name) != nullptr) panels.read(name, (view.panels.*panel).emplace());
  }
  panels.finish();
}

void read_view(TomlSection section, View& view) {
  section.choose("show", view.kind, view_names);
  section.read("access", view.access);
  section.read("request", view.request);
  section.read("step", view.step);
  section.read("one_warp", view.one_warp);
  section.choose("card", view.card, card_names);
  section.choose("stage", view.stage, stage_names);
  section.choose("question", view.question, question_names);
  read_presentation(section, view);
  section.choose("labels", view.labels, label_names);
  for (const Item::Kind kind : {Item::Kind::thread, Item::Kind::element}) {
    const std::string_view key = item_names[static_cast<std::size_t>(kind)];
    Count number = -1;
    section.read(key, number);
    if (number >= 0 && view.selected) section.fail(key, "only a thread or an element can be selected, not both.");
    if (number >= 0) view.selected = {kind, number};
  }
  std::string array;
  section.read("array", array);
  if (view.selected && view.selected->kind == Item::Kind::element) view.selected->array = array;
  section.choose("elements", view.element_labels, element_label_names);
  section.read("flat", view.flat);
  section.read("ptx", view.ptx);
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

Slide read_slide(TomlSection& section, const std::optional<Scene>& base, SceneFile& file, const View& view = {}) {
  Slide slide{read_launch_or_exercise(section, base, file), view};
  if (slide.scene.exercise) slide.view.kind = ViewKind::results;
  section.read("note", slide.note);
  read_view(section.section("view"), slide.view);
  if (section.find("pinned") != nullptr) {
    TomlSection pinned = section.section("pinned");
    slide.pinned = read_launch_or_exercise(pinned, slide.scene, file);
    pinned.finish();
  }
  return slide;
}

void read_guide(TomlSection& top, Document& document, SceneFile& file) {
  top.read("group", document.guide.group);
  top.read("notice", document.guide.notice);
  for (TomlSection& section : top.sections("experiment")) {
    Experiment experiment{.slide = read_slide(section, document.scene, file, document.view.options())};
    section.read("label", experiment.label);
    if (experiment.label.empty()) section.fail("label", "an experiment needs a label for its button.");
    section.read("notice", experiment.notice);
    section.finish();
    document.guide.experiments.push_back(std::move(experiment));
  }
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

Document read_scene(std::string_view text, std::string_view file, const std::optional<Scene>& base,
                    const std::optional<std::filesystem::path>& folder) {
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
  SceneFile common{format, CarriedData(top, folder)};
  Document document{read_slide(top, base, common)};
  for (TomlSection& step : top.sections("step")) {
    document.lecture.push_back(
        read_slide(step, document.lecture.empty() ? document.scene : document.lecture.back().scene, common));
    step.finish();
  }
  // A lecture with no launch of its own opens on its first step.
  if (!document.lecture.empty() && top.find("launch") == nullptr) document.slide() = document.lecture.front();
  read_guide(top, document, common);
  read_figure(top.section("figure"), document.figure);
  top.finish();
  return document;
}

Document read_scene_file(const std::filesystem::path& file, const std::optional<Scene>& base) {
  return read_scene(read_file(file), file.string(), base, file.parent_path());
}

}  // namespace gridscope
