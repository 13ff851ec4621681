#include "app/launch/assumptions.hpp"

#include <fmt/ranges.h>

#include "app/base/words.hpp"
#include "app/launch/arguments.hpp"
#include "app/scene/edit/fills.hpp"
#include "app/scene/sizes.hpp"

namespace gridscope {
namespace {

using Kind = Assumption::Kind;

Assumption from(const std::map<std::string, std::string>& choices, Kind kind, const std::string& name,
                std::string guess) {
  const auto chosen = choices.find(name);
  if (chosen != choices.end()) return {kind, name, chosen->second, true};
  return {kind, name, std::move(guess)};
}

auto choices_of(Kind kind) {
  return kind == Kind::scalar ? &Scene::scalars : kind == Kind::size ? &Scene::array_sizes : &Scene::fills;
}

std::string contents_of(const Array& array, bool captured) {
  if (!array.initial.empty()) return captured ? "the program's" : "as declared";
  if (array.fill.pattern == record::Pattern::random && array.fill.choices == 1)
    return std::to_string(array.fill.lowest);
  if (array.fill.pattern == record::Pattern::iota) return "iota";
  if (array.fill.pattern == record::Pattern::offsets) return "offsets";
  return array.fill.pattern == record::Pattern::zero     ? "zero"
         : array.fill.pattern == record::Pattern::random ? "random"
                                                         : "shuffled";
}

}  // namespace

std::string Assumption::phrase() const {
  switch (kind) {
    case Kind::scalar: return fmt::format("{} = {}", name, value);
    case Kind::size: return fmt::format("{}[{}]", name, value);
    case Kind::contents: return fmt::format("{} is {}", name, value);
    case Kind::shared_bytes: return fmt::format("{} shared bytes", value);
    case Kind::index: break;
  }
  return value.empty() ? "no index" : "index " + value;
}

std::vector<Assumption> assumptions_of(const Plan& plan) {
  const Scene& scene = plan.scene;
  const Launch& launch = *plan.launch;
  std::vector<Assumption> all;
  for (const Parameter& parameter : plan.program->parameters) {
    if (parameter.element) continue;
    all.push_back(from(scene.scalars, Kind::scalar, parameter.name,
                       value_text(argument_bits(launch, parameter), parameter.type)));
    all.back().type = parameter.type;
  }
  for (const Array& array : launch.arrays) {
    if (!array.users || array.space == record::Space::shared) continue;
    if (array.region < record::frame_region)
      all.push_back(from(scene.array_sizes, Kind::size, array.name, compact(array.shape.size, array.shape.rank)));
    all.push_back(from(scene.fills, Kind::contents, array.name, contents_of(array, plan.is_captured())));
  }
  for (const auto& [region, pointer] : launch.stray_pointers)
    all.push_back(from(scene.fills, Kind::contents, pointer.name, pointer.freed ? "freed" : std::string(host_memory)));
  if (dynamic_shared_element(*plan.program))
    all.push_back({Kind::shared_bytes, "", std::to_string(launch.shared_bytes), scene.shared_bytes.has_value()});
  std::vector<std::string> index;
  index.reserve(launch.index.size());
  for (const IndexAxis& axis : launch.index) index.push_back(plan.program->variables[axis.variable].name);
  all.push_back({Kind::index, "", fmt::to_string(fmt::join(index, ",")), !scene.index.empty()});
  return all;
}

std::string choice_of(const Scene& scene, const Assumption& assumption) {
  if (assumption.kind == Kind::index) return fmt::to_string(fmt::join(scene.index, ","));
  if (assumption.kind == Kind::shared_bytes) return scene.shared_bytes ? std::to_string(*scene.shared_bytes) : "";
  return from(scene.*choices_of(assumption.kind), assumption.kind, assumption.name, "").value;
}

void choose(Scene& scene, const Assumption& assumption, std::string_view text) {
  text = trimmed(text);
  if (assumption.kind == Kind::index) {
    scene.index = text.empty() ? std::vector<std::string>() : split_dimensions(text);
  } else if (assumption.kind == Kind::shared_bytes) {
    scene.shared_bytes = text.empty() ? std::nullopt : std::optional(parse_count(text));
  } else if (assumption.kind == Kind::contents) {
    set_fill(scene, assumption.name, text);
  } else {
    auto& choices = scene.*choices_of(assumption.kind);
    text.empty() ? void(choices.erase(assumption.name)) : void(choices[assumption.name] = text);
  }
}

std::vector<std::string> guess_phrases(const Plan& plan) {
  std::vector<std::string> guesses;
  const Scene& scene = plan.scene;
  if (scene.guesses.data == scene.data) guesses.push_back("data " + product_text(scene.data.size, scene.data.rank));
  if (scene.guesses.block == scene.block)
    guesses.push_back("block " + product_text(scene.block.size, scene.block.rank));
  for (const Assumption& assumption : assumptions_of(plan)) {
    if (!assumption.chosen) guesses.push_back(assumption.phrase());
  }
  return guesses;
}

}  // namespace gridscope
