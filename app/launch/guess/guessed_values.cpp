#include "app/launch/guess/guessed_values.hpp"

#include <fmt/format.h>

#include "app/launch/captured.hpp"
#include "app/launch/expressions.hpp"
#include "app/scene/sizes.hpp"

namespace gridscope {
namespace {

std::string with_scalars(std::string text, const Scene& scene) {
  for (const auto* scalars : {&scene.scalars, &scene.guesses.scalars}) {
    for (const auto& [name, value] : *scalars) {
      const std::string mark = "{" + name + "}";
      for (std::size_t at = 0; (at = text.find(mark, at)) != std::string::npos; at += value.size())
        text.replace(at, mark.size(),
                     as_count(value) ? std::to_string(as_count(value).value_or(0)) : "(" + value + ")");
    }
  }
  return text;
}

}  // namespace

GuessedValues guessed_values(const Scene& scene, const Program& program, const Dim3& grid, Compiler& compiler) {
  GuessedValues values;
  if (capture_in_force(scene, program) != nullptr) return values;
  const Guesses& guesses = scene.guesses;
  // All expressions go to the compiler together. Each has the place where its value belongs.
  std::vector<std::string> expressions;
  std::vector<Count*> places;
  std::map<std::string, Count> whole_numbers;
  const auto ask = [&](std::string expression, Count& place) {
    expressions.push_back(std::move(expression));
    places.push_back(&place);
  };
  for (const auto& [name, text] : guesses.scalars) {
    const auto parameter = std::ranges::find(program.parameters, name, &Parameter::name);
    if (parameter == program.parameters.end()) continue;
    if (parameter->type.is_floating() || as_real(text)) {
      values.scalars[name] = text;
    } else {
      ask(text, whole_numbers[name]);
    }
  }
  for (const auto& [name, text] : guesses.array_sizes) {
    const std::vector<std::string> parts = split_dimensions(with_scalars(text, scene));
    Shape& shape = values.shapes[name] = {.rank = static_cast<int>(parts.size())};
    for (int axis = 0; axis < shape.rank; ++axis) ask(parts[axis], shape.size[axis]);
  }
  if (!guesses.shared_bytes.empty()) ask(with_scalars(guesses.shared_bytes, scene), values.shared_bytes.emplace());
  const std::vector<Count> results = evaluate_sizes(expressions, scene, compiler, Blame::nothing, grid);
  for (std::size_t i = 0; i < results.size(); ++i) *places[i] = std::max<Count>(results[i], 0);
  for (const auto& [name, number] : whole_numbers) values.scalars[name] = std::to_string(number);
  for (auto& [name, shape] : values.shapes) {
    if (shape.rank == 1 && shape.size.x == scene.data.size.volume()) shape = scene.data;
  }
  return values;
}

}  // namespace gridscope
