#include "app/scene/files/exercise_file.hpp"

#include <utf8.h>

#include "app/base/words.hpp"
#include "app/scene/files/capture_file.hpp"
#include "app/scene/files/scene_file.hpp"
#include "app/scene/sizes.hpp"

namespace gridscope {
namespace {

Costs read_budgets(TomlSection section) {
  Costs budgets;
  for (std::size_t i = 0; i < cost_names.size(); ++i) {
    if (section.find(cost_names[i]) != nullptr) section.read(cost_names[i], budgets[static_cast<Cost>(i)], 0, 1e15);
  }
  section.finish();
  return budgets;
}

std::vector<Shape> read_sizes(TomlSection& section, int rank) {
  std::vector<Shape> sizes;
  for (const std::string& text : section.texts("sizes").value_or(std::vector<std::string>())) {
    try {
      sizes.push_back(parse_shape(text));
    } catch (const Error& error) {
      section.fail("sizes", error.what());
    }
    if (sizes.back().rank != rank)
      section.fail("sizes", fmt::format("'{}' needs {}, as launch.n has.", text, counted(rank, "number")));
  }
  return sizes;
}

std::string read_compiled(TomlSection& section) {
  std::string text;
  section.read("compiled", text);
  Count left = most_saved_bytes;
  const Bytes bytes = unpacked(section, "compiled", text, left);
  std::string ptx(bytes.size(), ' ');
  bytes.read(0, std::as_writable_bytes(std::span(ptx)));
  return ptx;
}

}  // namespace

std::optional<std::string> stated_source(TomlSection& section, const std::string& key) {
  const std::string bytes_key = key + "_bytes";
  const bool has_text = section.find(key) != nullptr;
  const bool has_bytes = section.find(bytes_key) != nullptr;
  if (has_text && has_bytes) section.fail(bytes_key, fmt::format("a scene has either this or {}, not both.", key));
  if (!has_text && !has_bytes) return std::nullopt;
  std::string text;
  section.read(has_text ? key : bytes_key, text);
  if (has_text) return text;
  const std::u32string numbers = utf8::utf8to32(text);
  if (std::ranges::any_of(numbers, [](char32_t number) { return number > 0xFF; }))
    section.fail(bytes_key, "each character stands for one byte, so none can be past U+00FF.");
  return std::string(numbers.begin(), numbers.end());
}

Exercise read_exercise(TomlSection& section, Scene reference) {
  Exercise exercise{.reference = std::move(reference), .compiled = read_compiled(section)};
  section.read("name", exercise.name);
  section.read("task", exercise.task);
  exercise.hints = section.texts("hints").value_or(exercise.hints);
  std::optional<std::string> starter = stated_source(section, "starter");
  if (!starter) section.fail("starter", "an exercise needs the source that a student starts from.");
  exercise.starter = std::move(*starter);
  section.read("tolerance", exercise.tolerance, 0, 1);
  exercise.budgets = read_budgets(section.section("budget"));
  section.choose("launched_by", exercise.launched_by, launched_by_names);
  section.read("past_grid", exercise.past_grid);
  section.read("square", exercise.square);
  exercise.sizes = read_sizes(section, exercise.reference.data.rank);
  exercise.results = section.texts("results").value_or(exercise.results);
  return exercise;
}

}  // namespace gridscope
