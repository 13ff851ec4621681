#include "app/analysis/text/formulas.hpp"

#include <fmt/format.h>

#include "app/launch/arguments.hpp"
#include "app/source/cpp_tokens.hpp"

namespace gridscope {
namespace {

using Values = std::map<std::string, std::string, std::less<>>;

/// Returns the values of the built-in variables and the scalar parameters.
Values starting_values(const Trace& trace, const record::ThreadHeader& header) {
  Values values;
  for (int axis = 0; axis < axes; ++axis) {
    const auto set = [&](std::string_view name, Count value) {
      values[fmt::format("{}.{}", name, axis_name(axis))] = std::to_string(value);
    };
    set("blockIdx", header.block_idx[axis]);
    set("threadIdx", header.thread_idx[axis]);
    set("blockDim", trace.launch->block.size[axis]);
    set("gridDim", trace.launch->grid.size[axis]);
  }
  for (const Parameter& parameter : trace.program->parameters) {
    if (!parameter.element)
      values[parameter.name] = value_text(argument_bits(*trace.launch, parameter), parameter.type);
  }
  return values;
}

/// Returns the expression with a space on both sides of each operator, and each name in `values` replaced.
Sentence spelled(std::string_view expression, const Values& values) {
  Sentence sentence;
  bool after_operand = false;
  for (const CppToken& token : cpp_tokens(expression)) {
    const bool closes = token.text == ")" || token.text == "]";
    const bool is_operator =
        token.kind == CppToken::Kind::punctuation && !closes && token.text != "(" && token.text != "[";
    const auto value = values.find(token.text);
    std::string text(value == values.end() ? token.text : value->second);
    if (is_operator && after_operand) text = fmt::format("{}{} ", token.text == "," ? "" : " ", text);
    if (token.kind != CppToken::Kind::punctuation && after_operand && sentence.back().text != ")") text.insert(0, " ");
    sentence.push_back({text, tone_of_name(token.text)});
    after_operand = token.kind != CppToken::Kind::punctuation || closes;
  }
  return sentence;
}

}  // namespace

Tone tone_of_name(std::string_view name) {
  return name.starts_with("blockIdx") ? Tone::block : name.starts_with("threadIdx") ? Tone::thread : Tone::plain;
}

std::vector<Formula> formulas_of(const Trace& trace, const ThreadDetail& thread) {
  std::vector<Formula> formulas;
  Values values = starting_values(trace, *thread.header);
  for (std::size_t i = 0; i < thread.values.size(); ++i) {
    const Variable& variable = trace.program->variables[i];
    const std::optional<Count> value = thread.value_of(i);
    if (!value) continue;
    const std::string text = value_text(*value, variable.type);
    if (variable.computed_from != 0) {
      formulas.push_back(
          {variable.name, spelled(variable.initialiser, {}), spelled(variable.initialiser, values), text});
      Formula& formula = formulas.back();
      if (formula.with_numbers.size() == 1 || text_of(formula.with_numbers) == text_of(formula.as_written))
        formula.with_numbers.clear();
    }
    values[variable.name] = text;
  }
  // If there are many formulas, those that only give threadIdx.x another name are dropped.
  if (formulas.size() > 4) std::erase_if(formulas, [](const Formula& each) { return each.as_written.size() == 1; });
  return formulas;
}

}  // namespace gridscope
