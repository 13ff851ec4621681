#include "app/launch/arguments.hpp"

#include <cctype>
#include <cstring>

#include "app/base/error.hpp"
#include "app/base/words.hpp"
#include "app/launch/captured.hpp"
#include "app/launch/expressions.hpp"
#include "app/launch/guess/contents.hpp"
#include "app/launch/guess/guessed_values.hpp"
#include "app/launch/guess/usual_values.hpp"
#include "app/launch/own_data.hpp"
#include "app/scene/edit/fills.hpp"
#include "app/scene/sizes.hpp"

namespace gridscope {
namespace {

std::uint64_t scalar_bits(const Parameter& parameter, std::string_view text) {
  const NumberType type = parameter.type;
  text = trimmed(text);
  if (type.is_floating()) {
    if (text.ends_with('f') && !text.ends_with("inf")) text.remove_suffix(1);
    const std::optional<double> value = as_real(text);
    if (!value) throw Error("{} needs a number, not '{}'.", parameter.name, text);
    return type.bits == 32 ? std::bit_cast<std::uint32_t>(static_cast<float>(*value))
                           : std::bit_cast<std::uint64_t>(*value);
  }
  if (text == "true" || text == "false") return text == "true" ? 1 : 0;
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

using Overrides = std::map<std::string, std::string>;
using Names = std::vector<std::string>;

enum class Parameters : std::uint8_t { scalars, arrays };

Names parameter_names(const Program& program, Parameters wanted) {
  Names names;
  for (const Parameter& parameter : program.parameters) {
    if (parameter.element.has_value() == (wanted == Parameters::arrays)) names.push_back(parameter.name);
  }
  return names;
}

/// Returns the pointers, and the `__constant__` and `__device__` variables.
Names fillable_names(const Program& program) {
  Names names = parameter_names(program, Parameters::arrays);
  for (const Symbol& symbol : program.code.symbols) {
    const auto declared = program.declared.find(symbol.region);
    if (declared != program.declared.end() && symbol.space != record::Space::shared)
      names.push_back(declared->second.name);
  }
  return names;
}

void require_known(const Overrides& overrides, const Names& names, const Program& program, std::string_view noun) {
  for (const auto& [name, value] : overrides) {
    if (std::ranges::count(names, name) > 0) continue;
    throw Error("{} has no {} called '{}'. It has {}.", program.name, noun, name,
                names.empty() ? "none" : listed(names));
  }
}

Shape array_shape(const Parameter& parameter, const Scene& scene, Compiler& compiler) {
  const auto chosen = scene.array_sizes.find(parameter.name);
  if (chosen == scene.array_sizes.end()) {
    if (parameter.row_length == 0) return scene.data;
    return {{parameter.row_length, scene.data.size[scene.data.rank > 1 ? 1 : 0]}, 2};
  }
  const std::vector<Count> sizes = evaluate_sizes(split_dimensions(chosen->second), scene, compiler, Blame::nothing);
  Shape shape{.rank = static_cast<int>(sizes.size())};
  for (int axis = 0; axis < shape.rank; ++axis) {
    if (sizes[axis] < 0)
      throw Error("The size of {} comes to {}, and cannot be negative.", parameter.name, grouped(sizes[axis]));
    shape.size[axis] = sizes[axis];
  }
  // A plain count of as many elements as the data has keeps the data's rows.
  return shape.rank == 1 && shape.size.x == scene.data.size.volume() ? scene.data : shape;
}

/// An array that is indexed as `x * height + y` has the data's columns for its rows.
void turn_transposed(const Program& program, const Scene& scene, Launch& launch) {
  for (const auto& [pointer, pitch] : program.turned_pitches) {
    const auto array = std::ranges::find(launch.arrays, program.parameters[pointer].name, &Array::name);
    if (array == launch.arrays.end() || scene.array_sizes.contains(array->name)) continue;
    Dim3& size = array->shape.size;
    if (scene.data.rank == 2 && array->shape == scene.data &&
        std::cmp_equal(argument_bits(launch, program.parameters[pitch]), size.y))
      std::swap(size.x, size.y);
  }
}

/// PTX leaves out an initialiser that is all zeros.
bool has_initialiser(const Syntax& syntax, std::string_view global) {
  return std::ranges::any_of(syntax.nodes, [&](const Node& node) {
    return node.is(Node::Kind::variable, global) && node.parent() == nullptr && node.size > 1;
  });
}

record::Region next_region(const Launch& launch) {
  const auto region = static_cast<record::Region>(record::first_allocation_region + launch.arrays.size() +
                                                  launch.stray_pointers.size());
  if (region >= record::frame_region) throw Error("The kernel has more than {} pointers.", region - 1);
  return region;
}

/// Replaces the array's contents by what a fill's text says.
void refill(Array& array, std::string_view text, const Scene& scene) {
  if (const std::shared_ptr<const Dataset> dataset = dataset_for(scene, array.name)) {
    const bool is_declared = array.region >= record::frame_region;
    if (is_declared && dataset->channels == 0 && dataset->numbers() != array.elements() * array.element.numbers())
      throw Error("{} is declared with {}, and its data has {}.", array.name,
                  counted(array.elements() * array.element.numbers(), "number"), grouped(dataset->numbers()));
    array.fill = parse_fill(array, "zero");
    array.is_text = text.starts_with(text_fill);
    const bool stays = is_declared || scene.array_sizes.contains(array.name);
    return fill_from(*dataset, array, scene.data, stays ? ArraySize::stays : ArraySize::follows_dataset);
  }
  const bool is_unset = text == unset_memory;
  array.fill = parse_fill(array, is_unset ? "zero" : text);
  array.unset = Range{0, is_unset ? std::min(array.bytes(), max_array_bytes) : 0};
  array.initial = Bytes(array.unset.end());
  if (is_unset) array.initial.fill({0, array.unset.end()}, std::byte{record::unset_byte});
}

/// What the scene says about a parameter goes ahead of what the program gave it.
void add_captured(const CapturedArray& captured, const Scene& scene, Compiler& compiler, Launch& launch) {
  const record::Region region = next_region(launch);
  const auto fill = scene.fills.find(captured.name);
  const bool refilled = fill != scene.fills.end();
  if (captured.where != Whereabouts::device || (refilled && fill->second == host_memory)) {
    launch.stray_pointers[region] = {captured.name, captured.where == Whereabouts::freed};
    return;
  }
  Array& array = launch.arrays.emplace_back(array_of(captured, region));
  if (scene.array_sizes.contains(array.name)) {
    array.shape = array_shape({.name = array.name}, scene, compiler);
    array.padding = 0;
  }
  if (refilled) refill(array, fill->second, scene);
}

/// Returns the array's address.
std::uint64_t add_allocation(const Program& program, const Parameter& parameter, const Scene& scene,
                             const GuessedValues& guessed, Compiler& compiler, Launch& launch) {
  const record::Region region = next_region(launch);
  const auto fill = scene.fills.find(parameter.name);
  if (fill != scene.fills.end() && fill->second == host_memory) {
    launch.stray_pointers[region] = {parameter.name};
    return record::address_of(region);
  }
  Array array{parameter.name, region, record::Space::global, parameter.element.value_or(ElementType()),
              array_shape(parameter, scene, compiler)};
  if (!array.element.pointers.empty()) {
    throw Error("The elements of {} hold pointers, and only the host code knows where those point. Run the program.",
                parameter.name);
  }
  array.guessed = !scene.array_sizes.contains(parameter.name);
  if (array.guessed && guessed.shapes.contains(array.name)) {
    array.shape = guessed.shapes.at(array.name);
    array.guessed = !scene.guesses.from_host;
  }
  // Host code would start sums at zero.
  if (fill != scene.fills.end() || program.summed_into.contains(array.name)) {
    refill(array, fill != scene.fills.end() ? fill->second : "zero", scene);
  } else if (scene.guesses.fills.contains(array.name)) {
    array.fill = parse_fill(array, scene.guesses.fills.at(array.name));
  } else {
    array.fill = usual_fill(array, guessed.shapes.contains(array.name) ? scene.data.size.volume() : 0);
  }
  launch.arrays.push_back(std::move(array));
  return record::address_of(region);
}

/// Gives the code's own memory the names, types and shapes that it has in the source.
void add_declared(const Program& program, const Scene& scene, const Capture* capture, Launch& launch) {
  const std::size_t first = launch.arrays.size();
  add_symbols(program.code, launch);
  for (std::size_t i = first; i < launch.arrays.size(); ++i) {
    Array& array = launch.arrays[i];
    const auto found = program.declared.find(array.region);
    array.users = found != program.declared.end();
    if (const auto own = program.local_arrays.find(array.region); own != program.local_arrays.end()) {
      array.name = launch.array_named(own->second.name) ? fmt::format("{}#{}", own->second.name, i) : own->second.name;
      array.element = own->second.element;
      array.shape = own->second.shape;
    }
    if (!array.users) continue;
    const Declared& declared = found->second;
    const bool dynamic = program.code.symbols[i - first].bytes == 0;
    array.name =
        launch.array_named(declared.name).value_or(i) == i ? declared.name : fmt::format("{}#{}", declared.name, i);
    array.guessed = dynamic && !scene.shared_bytes && (!scene.guesses.from_host || scene.guesses.shared_bytes.empty());
    array.shape = dynamic ? Shape{{launch.shared_bytes / declared.element.bytes}} : declared.shape;
    array.element = declared.element;
    array.fill = parse_fill(array, "zero");
    // Host code would have set constant memory that has no initialiser.
    array.has_initialiser = !array.initial.empty() || has_initialiser(*program.syntax, declared.name);
    if (array.space == record::Space::constant && !array.has_initialiser)
      array.fill = usual_constant_fill(array, scene.data);
    if (capture != nullptr && capture->variables.contains(declared.name) && array.space != record::Space::shared)
      array.initial = capture->variables.at(declared.name);
    if (const auto fill = scene.fills.find(array.name); fill != scene.fills.end()) refill(array, fill->second, scene);
  }
}

}  // namespace

std::optional<Count> dynamic_shared_element(const Program& program) {
  for (const Symbol& symbol : program.code.symbols) {
    const auto declared = program.declared.find(symbol.region);
    if (symbol.space == record::Space::shared && symbol.bytes == 0 && declared != program.declared.end())
      return declared->second.element.bytes;
  }
  return std::nullopt;
}

Scene without_stale_choices(Scene scene, const Program& program) {
  const auto keep = [](Overrides& overrides, const Names& names) {
    std::erase_if(overrides, [&](const auto& entry) { return std::ranges::count(names, entry.first) == 0; });
  };
  keep(scene.scalars, parameter_names(program, Parameters::scalars));
  keep(scene.array_sizes, parameter_names(program, Parameters::arrays));
  keep(scene.fills, fillable_names(program));
  std::erase_if(scene.datasets, [&](const auto& entry) { return !scene.fills.contains(entry.first); });
  const auto is_gone = [&](const std::string& name) {
    return std::ranges::count(program.variables, name, &Variable::name) == 0;
  };
  if (std::ranges::any_of(scene.index, is_gone)) scene.index.clear();
  return scene;
}

void bind_arguments(const Program& program, const Scene& scene, Compiler& compiler, Launch& launch) {
  require_known(scene.scalars, parameter_names(program, Parameters::scalars), program, "scalar parameter");
  require_known(scene.array_sizes, parameter_names(program, Parameters::arrays), program, "array");
  require_known(scene.fills, fillable_names(program), program, "array");
  launch.arguments.resize(program.code.argument_bytes);
  const Capture* capture = capture_in_force(scene, program);
  if (capture != nullptr) {
    capture->arguments.read(0, launch.arguments);
    for (const CapturedArray& array : capture->arrays) add_captured(array, scene, compiler, launch);
  }
  const GuessedValues guessed = guessed_values(scene, program, launch.grid.size, compiler);
  if (!scene.shared_bytes || scene.capture) launch.shared_bytes = guessed.shared_bytes.value_or(launch.shared_bytes);
  const std::vector<std::optional<Count>> usual = usual_values(program, launch);
  for (std::size_t i = 0; i < program.parameters.size(); ++i) {
    const Parameter& parameter = program.parameters[i];
    const auto chosen = scene.scalars.find(parameter.name);
    if (capture != nullptr && chosen == scene.scalars.end()) continue;
    if (parameter.type.kind == NumberType::Kind::untyped)
      throw Error("{} points to a function, and only the host code knows which. Run the program.", parameter.name);
    const std::string text = chosen != scene.scalars.end()              ? chosen->second
                             : guessed.scalars.contains(parameter.name) ? guessed.scalars.at(parameter.name)
                                                                        : std::to_string(usual[i].value_or(1));
    const std::uint64_t bits = parameter.element ? add_allocation(program, parameter, scene, guessed, compiler, launch)
                                                 : scalar_bits(parameter, text);
    std::memcpy(&launch.arguments[parameter.offset], &bits, parameter.type.bytes());
  }
  turn_transposed(program, scene, launch);
  add_declared(program, scene, capture, launch);
  recognise_images(launch);
}

std::uint64_t argument_bits(const Launch& launch, const Parameter& parameter) {
  std::uint64_t bits = 0;
  std::memcpy(&bits, &launch.arguments[parameter.offset], parameter.type.bytes());
  return bits;
}

}  // namespace gridscope
