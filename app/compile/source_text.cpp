#include "app/compile/source_text.hpp"

#include "app/source/cpp_tokens.hpp"

namespace gridscope {
namespace {

using Tokens = std::span<const CppToken>;

/// The test of an `if`, `while` or `for`, and the lines from its keyword to its closing bracket.
struct Test {
  int first_line;
  int last_line;
  std::string text;
  bool covers(int line) const { return line >= first_line && line <= last_line; }
};

std::vector<Test> tests_in(Tokens tokens) {
  std::vector<Test> tests;
  for (std::size_t i = 0; i + 1 < tokens.size(); ++i) {
    const std::string_view word = tokens[i].text;
    if ((word != "if" && word != "while" && word != "for") || tokens[i + 1].text != "(") continue;
    const std::optional<std::size_t> close = closing_bracket(tokens, i + 1);
    if (!close) continue;
    const std::vector<Tokens> clauses = split_outside_brackets(tokens.subspan(i + 2, *close - i - 2), ";");
    if (word == "for" && clauses.size() != 3) continue;
    const Tokens test = word == "for" ? clauses[1] : clauses.back();
    if (!test.empty()) tests.push_back({tokens[i].line, tokens[*close].line, quoted_on_one_line(test)});
  }
  return tests;
}

void quote_conditions(Tokens tokens, std::vector<Condition>& conditions) {
  const std::vector<Test> tests = tests_in(tokens);
  for (const Test& test : tests) {
    const auto inside = [&](const Condition& condition) { return test.covers(condition.line); };
    const auto overlaps = [&](const Test& other) {
      return other.covers(test.first_line) || test.covers(other.first_line);
    };
    if (std::ranges::count_if(conditions, inside) == 1 && std::ranges::count_if(tests, overlaps) == 1) {
      std::ranges::find_if(conditions, inside)->text = test.text;
    }
  }
}

void quote_initialiser(Tokens tokens, Variable& variable) {
  for (std::size_t i = 0; i + 2 < tokens.size(); ++i) {
    if (tokens[i].line != variable.line || tokens[i].text != variable.name) continue;
    if (tokens[i + 1].text != "=") return;
    const Tokens statement = split_outside_brackets(tokens.subspan(i + 2), ";").front();
    const Tokens value = split_outside_brackets(statement, ",").front();
    if (value.empty()) return;
    variable.initialiser = quoted_on_one_line(value);
    variable.last_line = value.back().line;
    return;
  }
}

}  // namespace

void quote_source(Program& program) {
  const std::vector<CppToken> tokens = cpp_tokens_without_comments(program.source);
  quote_conditions(tokens, program.conditions);
  for (Variable& variable : program.variables) quote_initialiser(tokens, variable);
}

}  // namespace gridscope
