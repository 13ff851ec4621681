#include "app/launch/arguments.hpp"

#include <cctype>
#include <cstring>

#include "app/base/error.hpp"
#include "app/base/words.hpp"
#include "app/launch/contents.hpp"
#include "app/launch/expressions.hpp"
#include "app/scene/sizes.hpp"

namespace gridscope {
namespace {

/// The size that a parameter's name asks for. Any other scalar starts at 1.
Count usual_value(std::string name, const Dim3& data) {
  std::ranges::transform(name, name.begin(), [](unsigned char c) { return static_cast<char>(std::tolower(c)); });
  const auto is_one_of = [&](std::string_view names) { return names.find(" " + name + " ") != std::string_view::npos; };
  if (is_one_of(" n size len length count numelements ")) return data.volume();
  constexpr std::array<std::string_view, axes> names = {" width cols nx w ", " height rows ny h ", " depth nz d "};
  for (int axis = 0; axis < axes; ++axis) {
    if (is_one_of(names[axis]) || name.ends_with(fmt::format(".{}", axis_name(axis)))) return data[axis];
  }
  return 1;
}

std::uint64_t scalar_bits(const Parameter& parameter, std::string_view text) {
  const NumberType type = parameter.type;
  text = trimmed(text);
  if (type.is_floating()) {
    if (text.ends_with('f')) text.remove_suffix(1);
    const std::optional<double> value = as_real(text);
    if (!value) throw Error("{} needs a number, not '{}'.", parameter.name, text);
    return type.bits == 32 ? std::bit_cast<std::uint32_t>(static_cast<float>(*value))
                           : std::bit_cast<std::uint64_t>(*value);
  }
  const bool negative = text.starts_with('-');
  const std::optional<Count> magnitude = as_count(text.substr(negative ? 1 : 0));
  if (!magnitude) throw Error("{} needs a whole number, not '{}'.", parameter.name, text);
  const auto bits = static_cast<std::uint64_t>(negative ? -*magnitude : *magnitude);
  if (widened(bits, type) != bits) {
    throw Error("{} does not fit in {}, which is {} {}-bit integer.", text, parameter.name,
                type.is_signed() ? "a signed" : "an unsigned", type.bits);
  }
  return bits;
}

void require_known(const std::map<std::string, std::string>& overrides, const Program& program, bool arrays) {
  std::vector<std::string> names;
  for (const Parameter& parameter : program.parameters) {
    if (parameter.element.has_value() == arrays) names.push_back(parameter.name);
  }
  for (const auto& [name, value] : overrides) {
    if (std::ranges::count(names, name) > 0) continue;
    throw Error("{} has no {} called '{}'. It has {}.", program.name, arrays ? "array" : "scalar parameter", name,
                names.empty() ? "none" : listed(names));
  }
}

Shape array_shape(const std::string& name, const Scene& scene, ProgramCache& programs) {
  const auto chosen = scene.array_sizes.find(name);
  if (chosen == scene.array_sizes.end()) return scene.data;
  const std::vector<Count> sizes = evaluate_sizes(split_dimensions(chosen->second), scene, programs, Blame::nothing);
  Shape shape{.rank = static_cast<int>(sizes.size())};
  for (int axis = 0; axis < shape.rank; ++axis) {
    if (sizes[axis] < 0) throw Error("The size of {} comes to {}, and cannot be negative.", name, grouped(sizes[axis]));
    shape.size[axis] = sizes[axis];
  }
  return shape;
}

}  // namespace

void bind_arguments(const Program& program, const Scene& scene, ProgramCache& programs, Launch& launch) {
  require_known(scene.scalars, program, false);
  require_known(scene.array_sizes, program, true);
  require_known(scene.fills, program, true);
  launch.arguments.resize(program.code.argument_bytes);
  for (const Parameter& parameter : program.parameters) {
    std::uint64_t bits = 0;
    if (parameter.element) {
      const auto region = static_cast<record::Region>(record::first_allocation_region + launch.arrays.size());
      if (region >= record::frame_region) throw Error("{} has more than {} pointers.", program.name, region - 1);
      Array array{parameter.name, region, record::Space::global, *parameter.element,
                  array_shape(parameter.name, scene, programs)};
      const auto fill = scene.fills.find(parameter.name);
      array.fill = fill == scene.fills.end() ? usual_fill(array) : parse_fill(array, fill->second);
      launch.arrays.push_back(std::move(array));
      bits = record::address_of(region);
    } else {
      const auto chosen = scene.scalars.find(parameter.name);
      bits = scalar_bits(parameter, chosen != scene.scalars.end()
                                        ? chosen->second
                                        : std::to_string(usual_value(parameter.name, scene.data.size)));
    }
    std::memcpy(&launch.arguments[parameter.offset], &bits, parameter.type.bytes());
  }
  add_symbols(program.code, launch);
}

std::uint64_t argument_bits(const Launch& launch, const Parameter& parameter) {
  std::uint64_t bits = 0;
  std::memcpy(&bits, &launch.arguments[parameter.offset], parameter.type.bytes());
  return bits;
}

}  // namespace gridscope
