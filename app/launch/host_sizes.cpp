#include "app/launch/host_sizes.hpp"

#include <fmt/format.h>

#include "app/base/error.hpp"
#include "app/launch/arguments.hpp"
#include "app/launch/expressions.hpp"
#include "app/launch/guess/guessed_values.hpp"
#include "app/launch/guess/usual_values.hpp"
#include "app/launch/host_formulas.hpp"
#include "app/scene/grid_formulas.hpp"
#include "app/source/cpp_tokens.hpp"

namespace gridscope {
namespace {

bool is_known(std::string_view expression) { return expression.find(unknown_mark) == std::string_view::npos; }

/// A grid cuts its sizes to whole numbers by itself, so it need not show that conversion.
std::string without_last_cut(const std::string& expression) {
  const std::vector<CppToken> tokens = cpp_tokens(expression);
  const bool is_cut = text_at(tokens, 0) == "long" && closing_bracket(tokens, 1) == tokens.size() - 1;
  return is_cut ? quoted_on_one_line(std::span(tokens).subspan(2, tokens.size() - 3)) : expression;
}

/// Says whether device code uses a macro or a global constant, itself or through others.
bool reaches_device_code(const HostValue& value, const Program& program) {
  const Syntax& syntax = *program.syntax;
  if (value.definition.empty() || std::ranges::count(program.parameters, value.name, &Parameter::name) > 0)
    return false;
  NameSet names = {value.name};
  const auto uses_one = [&](TextRange range) {
    return std::ranges::any_of(names, [&](const std::string& name) { return syntax.has_token(range, name); });
  };
  for (const Directive& directive : syntax.outline.directives) {
    const std::span<const TextRange> tokens = syntax.tokens_in(directive.range);
    if (tokens.size() > 3 && uses_one(directive.range)) names.emplace(tokens[2].in(syntax.text));
  }
  return std::ranges::any_of(syntax.outline.declarations, [&](const Declaration& each) {
    if (each.kind == Declaration::Kind::neutral && uses_one(each.range))
      names.insert(each.names.begin(), each.names.end());
    return (each.kind == Declaration::Kind::kernel || each.kind == Declaration::Kind::device) && uses_one(each.range);
  });
}

class HostReading {
 public:
  HostReading(const HostLaunch& host, const Plan& plan)
      : host_(host),
        program_(*plan.program),
        launch_(*plan.launch),
        outline_(program_.syntax->outline),
        has_arguments_(host.arguments.size() == program_.parameters.size()) {}

  HostSizes read() && {
    result_.is_whole = has_arguments_;
    for (int axis = 0; axis < launch_.data.rank; ++axis) find_size(axis);
    if (has_arguments_) find_equal_sizes();
    read_block();
    result_.grid.rank = std::max(launch_.grid.rank, launch_.data.rank);
    for (int axis = result_.grid.rank; axis < axes; ++axis) {
      if (number_in(host_.grid_formulas[axis], outline_) != 1 &&
          expanded(host_.grid_formulas[axis], outline_, {}) != "1")
        result_.grid.rank = axis + 1;
    }
    for (int axis = 0; axis < result_.grid.rank; ++axis)
      result_.grid.expressions[axis] = without_last_cut(needed(host_.grid_formulas[axis], axis));
    if (dynamic_shared_element(program_)) result_.guesses.shared_bytes = needed(host_.shared_bytes);
    for (std::size_t i = 0; has_arguments_ && i < program_.parameters.size(); ++i)
      program_.parameters[i].element ? read_array(i) : read_scalar(i);
    read_conditions();
    // Where n is `blocks * threads`, it cannot change alone.
    for (const auto& [size, name] : sizes_) {
      const HostFormula& formula = outline_.host_values[size].formula;
      const HostValues parts = values_in(formula, outline_);
      const bool is_product = formula.find_first_not_of("$0123456789* ()") == std::string::npos;
      const auto is_used = [&](std::size_t part) { return used_.contains(part); };
      if (is_known(formula) && !parts.empty() && (!is_product || std::ranges::any_of(parts, is_used)))
        result_.is_whole = false;
    }
    result_.guesses.from_host = result_.is_whole;
    return std::move(result_);
  }

 private:
  Count argument(std::size_t parameter) const {
    const Parameter& scalar = program_.parameters[parameter];
    return argument_value(launch_, scalar);
  }

  std::optional<std::size_t> passed_size(int axis) const {
    const std::optional<std::size_t> parameter = size_parameter(program_, launch_, axis);
    if (!has_arguments_ || !parameter || argument(*parameter) != launch_.data.size[axis]) return std::nullopt;
    return origin_of(host_.arguments[*parameter], outline_);
  }

  /// A kernel that is told no size has the one that its arrays are allocated with.
  std::optional<std::size_t> allocated_size(int axis) const {
    std::optional<std::size_t> found;
    const HostValues of_grid = values_in(host_.grid_formulas[axis], outline_);
    for (std::size_t i = 0; has_arguments_ && i < program_.parameters.size(); ++i) {
      for (const std::size_t value :
           program_.parameters[i].element ? values_in(host_.arguments[i], outline_) : HostValues()) {
        const bool fits = outline_.host_values[value].number == launch_.data.size[axis] &&
                          !origin_of(outline_.host_values[value].formula, outline_);
        if (fits && (!found || (of_grid.contains(value) && !of_grid.contains(*found)))) found = value;
      }
    }
    return found;
  }

  void find_size(int axis) {
    std::optional<std::size_t> size = passed_size(axis);
    if (!size) size = allocated_size(axis);
    // A number in the kernel would not follow.
    const auto is_written_out = [&](const Declaration& each) {
      return each.kind == Declaration::Kind::kernel &&
             program_.syntax->has_token(each.range, std::to_string(launch_.data.size[axis]));
    };
    if (!size || std::ranges::any_of(outline_.declarations, is_written_out)) result_.is_whole = false;
    if (!size) return;
    const HostValue& value = outline_.host_values[*size];
    result_.sizes[axis] = {value.name,
                           reaches_device_code(value, program_) ? std::optional(value.definition) : std::nullopt};
    if (!sizes_.emplace(*size, size_name(launch_.data.rank, axis)).second) result_.is_square = true;
  }

  /// Other sizes that happen to be equal, such as the K of a product, may have to stay so.
  void find_equal_sizes() {
    int found = 0;
    for (std::size_t i = 0; i < program_.parameters.size(); ++i) {
      const std::optional<std::size_t> value = origin_of(host_.arguments[i], outline_);
      if (program_.parameters[i].element || !program_.parameters[i].type.is_integer() || !value ||
          sizes_.contains(*value))
        continue;
      const std::array parts = launch_.data.size.parts();
      const auto axis = static_cast<int>(std::ranges::find(parts, argument(i)) - parts.begin());
      if (axis >= launch_.data.rank) continue;
      sizes_.emplace(*value, size_name(launch_.data.rank, axis));
      result_.is_square = result_.is_square || (++found > 1);
      if (reaches_device_code(outline_.host_values[*value], program_)) result_.is_whole = false;
    }
  }

  bool follows_data(const HostFormula& formula) const {
    return std::ranges::any_of(values_in(formula, outline_, sizes_),
                               [&](std::size_t value) { return sizes_.contains(value); });
  }

  void read_block() {
    for (const HostFormula& formula : host_.block_formulas) used_.merge(values_in(formula, outline_, sizes_));
    if (std::ranges::none_of(host_.block_formulas, [&](const HostFormula& each) { return follows_data(each); })) return;
    for (const HostFormula& formula : host_.block_formulas) {
      result_.block.push_back(expanded(formula, outline_, sizes_));
      result_.is_whole = result_.is_whole && is_known(result_.block.back());
    }
  }

  /// A value that sizes several axes of the block is named after `first_axis`.
  HostNames names_for(int first_axis) const {
    HostNames names = sizes_;
    for (const int axis : {first_axis, 0, 1, 2}) {
      const std::optional<std::size_t> value = origin_of(host_.block_formulas[axis], outline_);
      if (value && (launch_.block.size[axis] > 1 || axis == first_axis))
        names.emplace(*value, fmt::format("block.{}", axis_name(axis)));
    }
    return names;
  }

  std::string expression_for(const HostFormula& formula, int axis = 0) {
    used_.merge(values_in(formula, outline_, sizes_));
    const std::string text = expanded(formula, outline_, names_for(axis));
    return is_known(text) ? text : "";
  }

  /// Without this formula, no other size can be worked out.
  std::string needed(const HostFormula& formula, int axis = 0) {
    std::string text = expression_for(formula, axis);
    result_.is_whole = result_.is_whole && !text.empty();
    return text;
  }

  void read_array(std::size_t position) {
    const Parameter& parameter = program_.parameters[position];
    const std::optional<std::size_t> found = launch_.array_named(parameter.name);
    if (!found || !launch_.arrays[*found].element.pointers.empty()) return void(result_.is_whole = false);
    const Array& array = launch_.arrays[*found];
    if (expression_for(host_.arguments[position]).empty() && array.elements() == launch_.data.size.volume()) {
      result_.guesses.array_sizes[parameter.name] = "n";
      result_.maybe_padded.insert(parameter.name);
      return;
    }
    const std::string bytes = needed(host_.arguments[position]);
    if (!bytes.empty())
      result_.guesses.array_sizes[parameter.name] = fmt::format("({}) / {}", bytes, array.element.bytes);
    // An array that is as long as the data would have to grow with it.
    const std::optional<Count> number = number_in(host_.arguments[position], outline_);
    if (!follows_data(host_.arguments[position]) &&
        number.value_or(array.bytes()) / array.element.bytes >= launch_.data.size.x)
      result_.is_whole = false;
  }

  void read_scalar(std::size_t position) {
    constexpr Count smallest_size = 32;
    const Parameter& parameter = program_.parameters[position];
    const HostFormula& formula = host_.arguments[position];
    const std::string text = parameter.type.is_integer() ? expression_for(formula) : "";
    result_.guesses.scalars[parameter.name] =
        text.empty() ? value_text(argument_bits(launch_, parameter), parameter.type) : text;
    // A large number from nowhere may well follow the data.
    if (parameter.type.is_integer() && text.empty() &&
        (follows_data(formula) || argument(position) >= std::min(smallest_size, launch_.data.size.x)))
      result_.is_whole = false;
  }

  void read_conditions() {
    for (const HostFormula& formula : outline_.host_conditions) {
      if (!follows_data(formula)) continue;
      const std::string text = expanded(formula, outline_, names_for(0));
      if (is_known(text)) result_.conditions.push_back(fmt::format("bool({})", text));
      const bool may_rule_out = text.find(fmt::format("{}(", unknown_mark)) != text.npos || text.find('%') != text.npos;
      if (!is_known(text) && may_rule_out) result_.is_whole = false;
    }
  }

  const HostLaunch& host_;
  const Program& program_;
  const Launch& launch_;
  const Outline& outline_;
  /// A struct's members are parameters of their own, and then the arguments cannot be matched.
  bool has_arguments_;
  HostNames sizes_;
  /// The formulas are made of these values, apart from what the sizes are made of.
  HostValues used_;
  HostSizes result_;
};

bool gives_arguments(const HostSizes& host, const Plan& plan, Compiler& compiler) {
  const Launch& launch = *plan.launch;
  Scene scene{.data = launch.data, .block = launch.block, .guesses = host.guesses};
  const GuessedValues values = guessed_values(scene, *plan.program, launch.grid.size, compiler);
  const auto is_given = [&](const Parameter& each) {
    if (!each.element) return values.scalars.at(each.name) == value_text(argument_bits(launch, each), each.type);
    const Array& array = launch.arrays[launch.array_named(each.name).value_or(0)];
    return values.shapes.at(each.name).size.volume() == array.elements() &&
           argument_bits(launch, each) == record::address_of(array.region);
  };
  return values.shared_bytes.value_or(launch.shared_bytes) == launch.shared_bytes &&
         std::ranges::all_of(plan.program->parameters, is_given);
}

}  // namespace

bool HostSizes::is_in_device_code() const {
  return std::ranges::any_of(sizes, [](const Size& size) { return size.definition.has_value(); });
}

std::vector<const HostLaunch*> host_launches_of(const Program& program) {
  std::vector<const HostLaunch*> launches;
  for (const HostLaunch& launch : program.syntax->outline.launches) {
    if (launch.kernel == bare_name(program.name)) launches.push_back(&launch);
  }
  return launches;
}

HostSizes host_sizes(const HostLaunch& launch, const Plan& plan) { return HostReading(launch, plan).read(); }

std::optional<HostSizes> matching_host_sizes(const Plan& plan, Compiler& compiler) {
  constexpr std::size_t most_tried = 4;
  const Launch& launch = *plan.launch;
  std::size_t tried = 0;
  for (const HostLaunch* each : plan.refusal ? std::vector<const HostLaunch*>() : host_launches_of(*plan.program)) {
    if (each->block.value_or(launch.block.size) != launch.block.size || ++tried > most_tried) continue;
    HostSizes host = host_sizes(*each, plan);
    if (std::ranges::count(std::span(host.grid.expressions).first(host.grid.rank), "") > 0) continue;
    try {
      if (evaluate_grid({.data = launch.data, .block = launch.block, .grid = host.grid}, compiler).size !=
          launch.grid.size)
        continue;
      host.is_whole =
          host.is_whole && gives_arguments(host, plan, compiler) &&
          (host.block.empty() || std::ranges::equal(evaluate_sizes(host.block, plan.scene, compiler, Blame::block),
                                                    launch.block.size.parts()));
      return host;
    } catch (const Error&) {
      continue;
    }
  }
  return std::nullopt;
}

Scene with_host_sizes(Scene scene, const HostSizes& host) {
  scene.grid = host.grid;
  if (!host.is_whole) return scene;
  scene.guesses.scalars = host.guesses.scalars;
  scene.guesses.array_sizes = host.guesses.array_sizes;
  scene.guesses.shared_bytes = host.guesses.shared_bytes;
  scene.guesses.from_host = true;
  return scene;
}

}  // namespace gridscope
