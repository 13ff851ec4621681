#include <fmt/ranges.h>
#include <toml++/toml.h>

#include <utf8.h>
#include <ranges>
#include <sstream>
#include <utility>

#include "app/base/words.hpp"
#include "app/scene/edit/fills.hpp"
#include "app/scene/exercise.hpp"
#include "app/scene/files/capture_file.hpp"
#include "app/scene/files/carried_data.hpp"
#include "app/scene/files/scene_file.hpp"
#include "app/scene/sizes.hpp"

namespace gridscope {
namespace {

std::string in_quotes(std::string_view text) {
  constexpr auto flags = toml::format_flags::allow_unicode_strings | toml::format_flags::allow_multi_line_strings;
  const toml::value<std::string> value{utf8::replace_invalid(text)};
  std::ostringstream out;
  // A line break straight after the opening quotes is not part of a TOML string.
  out << toml::toml_formatter(value, text.starts_with('\n') ? toml::format_flags::allow_unicode_strings : flags);
  std::string result = std::move(out).str();
  if (result.starts_with(R"(""")")) result.insert(3, "\n");
  // An SVG carries the scene, and XML has no way to write these two.
  for (const auto& [character, escape] : {std::pair("\ufffe", R"(\uFFFE)"), std::pair("\uffff", R"(\uFFFF)")}) {
    for (std::size_t at = 0; (at = result.find(character, at)) != result.npos;) result.replace(at, 3, escape);
  }
  return result;
}

/// Writes the keys of one table, with its header ahead of the first.
class Table {
 public:
  Table(std::string& text, std::string_view name)
      : text_(text), header_(name.empty() ? "" : fmt::format("\n[{}]\n", name)) {}

  void raw(std::string_view key, const auto& value) {
    text_ += fmt::format("{}{} = {}\n", std::exchange(header_, ""), key, value);
  }
  void text(std::string_view key, std::string_view value) {
    if (!value.empty()) raw(key, in_quotes(value));
  }
  /// Writes the key only if its value is not the usual one.
  void changed(std::string_view key, const auto& value, const auto& usual) {
    if (value != usual) raw(key, value);
  }
  void list(std::string_view key, const std::vector<std::string>& items) {
    raw(key, fmt::format("[{}]", fmt::join(items, ", ")));
  }
  void texts(std::string_view key, std::vector<std::string> items) {
    for (std::string& item : items) item = in_quotes(item);
    if (!items.empty()) list(key, items);
  }
  /// TOML is UTF-8, so each byte of any other source is written as the character with its number.
  void source(const std::string& key, const std::string& value) {
    if (utf8::is_valid(value)) return raw(key, in_quotes(value));
    const std::span bytes(reinterpret_cast<const unsigned char*>(value.data()), value.size());
    std::string characters;
    utf8::utf32to8(bytes.begin(), bytes.end(), std::back_inserter(characters));
    raw(key + "_bytes", in_quotes(characters));
  }

 private:
  std::string& text_;
  std::string header_;
};

std::vector<std::string> numbers_of(const Shape& shape) {
  std::vector<std::string> numbers(shape.rank);
  for (int axis = 0; axis < shape.rank; ++axis) numbers[axis] = std::to_string(shape.size[axis]);
  return numbers;
}

std::vector<std::string> parts_of(const GridChoice& grid) {
  std::vector<std::string> parts = grid_parts(grid);
  for (std::string& part : parts) part = std::to_string(as_count(part).value_or(-1)) == part ? part : in_quotes(part);
  return parts;
}

void write_names(const std::map<std::string, std::string>& values, const std::string& name, std::string& text) {
  Table table(text, name);
  for (const auto& [key, value] : values) table.raw(in_quotes(key), in_quotes(value));
}

void write_guesses(const Guesses& guesses, const std::string& name, std::string& text) {
  Table table(text, name);
  if (guesses.data) table.list("n", numbers_of(*guesses.data));
  if (guesses.block) table.list("block", numbers_of(*guesses.block));
  if (guesses.grid) table.list("grid", parts_of(*guesses.grid));
  table.text("shared", guesses.shared_bytes);
  table.changed("from_host", guesses.from_host, false);
  write_names(guesses.scalars, name + ".set", text);
  write_names(guesses.array_sizes, name + ".array", text);
  write_names(guesses.fills, name + ".fill", text);
  write_names(guesses.doubts, name + ".doubt", text);
  write_names(guesses.remarks, name + ".remark", text);
}

void write_launch(const Scene& scene, const std::string& prefix, std::string& text) {
  Table launch(text, prefix + "launch");
  launch.list("n", numbers_of(scene.data));
  launch.list("block", numbers_of(scene.block));
  launch.changed("open_n", scene.open_data, false);
  launch.changed("open_block", scene.open_block, false);
  launch.changed("open_arguments", scene.open_arguments, false);
  launch.list("grid", parts_of(scene.grid));
  if (scene.shared_bytes) launch.raw("shared", *scene.shared_bytes);
  launch.changed("max_steps", scene.max_steps, default_max_steps);
  launch.texts("index", scene.index);
  write_names(scene.scalars, prefix + "launch.set", text);
  write_names(scene.array_sizes, prefix + "launch.array", text);
  write_names(scene.fills, prefix + "launch.fill", text);
  std::map<std::string, std::string> keys;
  for (const auto& [array, data] : scene.datasets) keys[array] = key_of(data);
  write_names(keys, prefix + "launch.data", text);
  write_guesses(scene.guesses, prefix + "launch.guessed", text);
}

/// Writes only what differs from `usual`.
void write_view(const View& view, const View& usual, const std::string& prefix, std::string& text) {
  Table table(text, prefix + "view");
  if (view.kind != usual.kind) table.text("show", view_names[static_cast<std::size_t>(view.kind)]);
  table.changed("access", view.access, usual.access);
  table.changed("request", view.request, usual.request);
  table.changed("step", view.step, usual.step);
  table.changed("one_warp", view.one_warp, usual.one_warp);
  if (view.card != usual.card) table.text("card", card_names[static_cast<std::size_t>(view.card)]);
  if (view.stage != usual.stage) table.text("stage", stage_names[static_cast<std::size_t>(view.stage)]);
  if (view.question != usual.question) table.text("question", question_names[static_cast<std::size_t>(view.question)]);
  table.text("number", view.asked.text);
  table.changed("number_label", view.asked.label, 0);
  table.changed("still", view.still, false);
  table.text("headline", view.headline);
  if (view.sides != usual.sides) table.list("sides", {in_quotes(view.sides[0]), in_quotes(view.sides[1])});
  for (const auto& [name, panel] : panel_names) {
    if (const std::optional<bool>& shown = view.panels.*panel) table.raw(fmt::format("panels.{}", name), *shown);
  }
  if (view.labels != usual.labels) table.text("labels", label_names[static_cast<std::size_t>(view.labels)]);
  if (view.selected) table.raw(item_names[static_cast<std::size_t>(view.selected->kind)], view.selected->number);
  if (view.selected) table.text("array", view.selected->array);
  if (view.element_labels != usual.element_labels)
    table.text("elements", element_label_names[static_cast<std::size_t>(view.element_labels)]);
  table.changed("flat", view.flat, usual.flat);
  table.changed("ptx", view.ptx, usual.ptx);
  table.changed("yaw", view.orbit.yaw, usual.orbit.yaw);
  table.changed("pitch", view.orbit.pitch, usual.orbit.pitch);
  table.changed("pull_apart", view.orbit.pulled_apart, usual.orbit.pulled_apart);
  table.changed("cut_away", view.orbit.cut_away, usual.orbit.cut_away);
  for (std::size_t i = 0; i < view.cameras.size(); ++i) {
    const auto& [zoom, centre] = view.cameras[i];
    if (zoom > 1)
      table.raw(fmt::format("camera.{}", camera_names[i]),
                fmt::format("{{ zoom = {}, x = {}, y = {} }}", zoom, centre.x, centre.y));
  }
}

void write_figure(const FigureStyle& style, std::string& text) {
  const FigureStyle usual;
  Table table(text, "figure");
  if (style.theme != usual.theme) table.text("theme", theme_names[static_cast<std::size_t>(style.theme)]);
  if (style.preset != usual.preset) table.text("preset", preset_names[static_cast<std::size_t>(style.preset)]);
  table.changed("width", style.width, usual.width);
  table.changed("scale", style.scale, usual.scale);
  for (const FigureSwitch& each : figure_switches) table.changed(each.name, style.*each.value, usual.*each.value);
}

void write_kernel(const Scene& scene, const std::string& prefix, std::string& text) {
  Table kernel(text, prefix + "kernel");
  kernel.text("lesson", scene.lesson);
  kernel.text("name", scene.kernel);
  kernel.text("guard", scene.guard);
  kernel.raw("check", scene.guarded);
  kernel.source("source", scene.source);
}

void write_capture(Capture capture, Count most_bytes, const std::string& prefix, std::string& text) {
  if (capture.bytes() > most_bytes) capture.drop_contents();
  const auto packed = [](const Bytes& bytes) { return fmt::format("'{}'", packed_text(bytes)); };
  Table table(text, prefix + "capture");
  table.raw("signature", in_quotes(capture.signature));
  table.changed("shared_limit", capture.shared_limit, max_shared_bytes);
  table.list("n", numbers_of(capture.data));
  table.raw("arguments", packed(capture.arguments));
  Table variables(text, prefix + "capture.variables");
  for (const auto& [name, contents] : capture.variables) variables.raw(in_quotes(name), packed(contents));
  for (const CapturedArray& array : capture.arrays) {
    Table row(text, fmt::format("[{}capture.array]", prefix));
    row.raw("name", in_quotes(array.name));
    if (array.where != Whereabouts::device) row.text("where", whereabouts_names[static_cast<std::size_t>(array.where)]);
    row.raw("element", in_quotes(array.element));
    row.raw("element_bytes", array.element_bytes);
    row.text("number", array.number);
    row.list("shape", numbers_of(array.shape));
    row.changed("padding", array.padding, 0);
    row.changed("partial", array.partial, false);
    row.changed("preset", array.preset, false);
    if (!array.unset.empty()) row.raw("unset", in_quotes(packed_text(array.unset)));
    if (!array.gaps.empty()) row.raw("gaps", in_quotes(packed_text(array.gaps)));
    row.raw("contents", packed(array.contents));
  }
}

void write_exercise(const Scene& attempt, const std::string& prefix, std::string& text) {
  const Exercise& exercise = *attempt.exercise;
  Table table(text, prefix + "exercise");
  table.text("name", exercise.name);
  table.text("task", exercise.task);
  table.texts("hints", exercise.hints);
  table.changed("tolerance", exercise.tolerance, usual_tolerance);
  for (const auto& [cost, most] : exercise.budgets)
    table.raw(fmt::format("budget.{}", cost_names[static_cast<std::size_t>(cost)]), most);
  table.text("launched_by", launched_by_names[static_cast<std::size_t>(exercise.launched_by)]);
  table.changed("past_grid", exercise.past_grid, false);
  table.changed("square", exercise.square, false);
  std::vector<std::string> sizes;
  sizes.reserve(exercise.sizes.size());
  for (const Shape& size : exercise.sizes) sizes.push_back(compact(size.size, size.rank));
  table.texts("sizes", sizes);
  table.texts("results", exercise.results);
  table.source("starter", exercise.starter);
  table.text("compiled", packed_text(Bytes(std::as_bytes(std::span(exercise.compiled)))));
  if (attempt == first_attempt(exercise)) return;
  write_launch(attempt, prefix + "exercise.attempt.", text);
  write_kernel(attempt, prefix + "exercise.attempt.", text);
}

/// In a file, the scene of an exercise is its reference.
const Scene* stored_scene(const Scene& scene) { return scene.exercise ? &scene.exercise->reference : &scene; }

void write_scene(const Scene& scene, const std::string& prefix, std::string& text, Count most_bytes) {
  const Scene& stored = *stored_scene(scene);
  write_launch(stored, prefix, text);
  write_kernel(stored, prefix, text);
  if (stored.capture) write_capture(*stored.capture, most_bytes, prefix, text);
  if (scene.exercise) write_exercise(scene, prefix, text);
}

/// Writes into the table that is open at the end of `text`, whose name is `prefix`.
void write_slide(const Slide& slide, const std::string& prefix, std::string& text, Count most_bytes, View usual = {}) {
  Table top(text, "");
  top.raw("title", in_quotes(slide.scene.title));
  top.text("note", slide.note);
  if (slide.scene.exercise) usual.kind = ViewKind::results;
  write_scene(slide.scene, prefix, text, most_bytes);
  write_view(slide.view, usual, prefix, text);
  if (!slide.pinned) return;
  Table(text, prefix + "pinned").raw("title", in_quotes(slide.pinned->title));
  write_scene(*slide.pinned, prefix + "pinned.", text, most_bytes);
}

void for_each_slide(const Document& document, const auto& visit) {
  visit(document.slide());
  for (const Slide& step : document.lecture) visit(step);
  for (const Experiment& experiment : document.guide.experiments) visit(experiment.slide);
}

bool needs_format_5(const Scene& scene) {
  const auto is_new_array = [](const CapturedArray& each) { return !each.unset.empty() || !each.gaps.empty(); };
  const auto is_new_fill = [](const std::string& fill) { return fill == unset_memory || is_own_data(fill); };
  const bool has_new_capture = scene.capture && (scene.capture->shared_limit != max_shared_bytes ||
                                                 std::ranges::any_of(scene.capture->arrays, is_new_array));
  return !utf8::is_valid(scene.source) || scene.exercise || scene.open_arguments || scene.guesses != Guesses() ||
         has_new_capture || std::ranges::any_of(std::views::values(scene.fills), is_new_fill);
}

bool needs_format_5(const View& view) {
  return view.kind >= ViewKind::tiles || view.question == Question::number || view.asked != AskedNumber() ||
         view.still || !view.headline.empty() || view.sides != View().sides || view.panels != Panels();
}

/// A scene that does not need format 5 should open in releases that know only 4.
int format_needed_by(const Document& document) {
  bool needed = false;
  for_each_slide(document, [&](const Slide& slide) {
    needed = needed || needs_format_5(slide.scene) || needs_format_5(slide.view) ||
             (slide.pinned && needs_format_5(*slide.pinned));
  });
  return needed ? 5 : 4;
}

void write_datasets(const Document& document, std::string& text) {
  std::map<std::string, SharedDataset> all;
  const auto add = [&](const Scene& scene) {
    for (const auto& [array, data] : stored_scene(scene)->datasets) all.emplace(key_of(data), data);
  };
  for_each_slide(document, [&](const Slide& slide) {
    add(slide.scene);
    if (slide.pinned) add(*slide.pinned);
  });
  Table table(text, "data");
  for (const auto& [key, data] : all)
    table.raw(key, fmt::format("'{}'", packed_text(Bytes(std::as_bytes(std::span(data.dataset->file))))));
}

}  // namespace

std::string left_unsaved(const Scene& scene) {
  if (!scene.capture || scene.capture->bytes() <= most_saved_bytes) return "";
  return fmt::format("Its {} of data are too much for a scene, so it keeps only the sizes and arguments.",
                     bytes_text(scene.capture->bytes()));
}

std::string scene_text(const Document& document, Count most_bytes) {
  std::string text = fmt::format("format = {}\n", format_needed_by(document));
  Table top(text, "");
  top.text("group", document.guide.group);
  top.text("notice", document.guide.notice);
  write_slide(document, "", text, most_bytes);
  write_figure(document.figure, text);
  for (const Slide& step : document.lecture) {
    text += "\n[[step]]\n";
    write_slide(step, "step.", text, most_bytes);
  }
  for (const Experiment& experiment : document.guide.experiments) {
    text += "\n[[experiment]]\n";
    top.text("label", experiment.label);
    top.text("notice", experiment.notice);
    write_slide(experiment.slide, "experiment.", text, most_bytes, document.view.options());
  }
  write_datasets(document, text);
  if (text.size() > largest_scene_file)
    throw Error("With its data the scene has {}, and the limit is {} MiB. Use smaller data.",
                bytes_text(std::ssize(text)), largest_scene_file >> 20);
  return text;
}

}  // namespace gridscope
