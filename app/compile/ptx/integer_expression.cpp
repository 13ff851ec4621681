#include "app/compile/ptx/integer_expression.hpp"

#include <algorithm>
#include <array>
#include <cstdlib>
#include <limits>
#include <string>

#include "app/base/words.hpp"

namespace gridscope {
namespace {

using Value = std::optional<Count>;

struct Operator {
  std::string_view text;
  int precedence;
  Value (*apply)(Count, Count);
};

constexpr auto operators = std::to_array<Operator>({
    {"||", 1, [](Count a, Count b) { return Value(a != 0 || b != 0); }},
    {"&&", 2, [](Count a, Count b) { return Value(a != 0 && b != 0); }},
    {"|", 3, [](Count a, Count b) { return Value(a | b); }},
    {"^", 4, [](Count a, Count b) { return Value(a ^ b); }},
    {"&", 5, [](Count a, Count b) { return Value(a & b); }},
    {"==", 6, [](Count a, Count b) { return Value(a == b); }},
    {"!=", 6, [](Count a, Count b) { return Value(a != b); }},
    {"<", 7, [](Count a, Count b) { return Value(a < b); }},
    {">", 7, [](Count a, Count b) { return Value(a > b); }},
    {"<=", 7, [](Count a, Count b) { return Value(a <= b); }},
    {">=", 7, [](Count a, Count b) { return Value(a >= b); }},
    {"<<", 8, [](Count a, Count b) { return b >= 0 && b < 32 ? Value(a << b) : std::nullopt; }},
    {">>", 8, [](Count a, Count b) { return b >= 0 && b < 32 ? Value(a >> b) : std::nullopt; }},
    {"+", 9, [](Count a, Count b) { return Value(a + b); }},
    {"-", 9, [](Count a, Count b) { return Value(a - b); }},
    {"*", 10, [](Count a, Count b) { return Value(a * b); }},
    {"/", 10, [](Count a, Count b) { return b != 0 ? Value(a / b) : std::nullopt; }},
    {"%", 10, [](Count a, Count b) { return b != 0 ? Value(a % b) : std::nullopt; }},
});

/// No operator overflows a `Count` on such operands.
Value within_int(Value value) {
  constexpr Count largest = std::numeric_limits<int>::max();
  return value && *value >= -largest && *value <= largest ? value : std::nullopt;
}

Value literal_value(std::string_view literal) {
  const std::string digits(literal.substr(0, literal.find_last_not_of("uUlL") + 1));
  char* end = nullptr;
  const Count value = std::strtoll(digits.c_str(), &end, 0);
  return *end == '\0' ? Value(value) : std::nullopt;
}

class Reader {
 public:
  Reader(std::span<const CppToken> tokens, const ValueOfName& value_of) : rest_(tokens), value_of_(value_of) {}

  bool finished() const { return rest_.empty(); }

  /// Takes the operators that bind more tightly than `precedence`.
  Value expression(int precedence = 0) {
    Value left = within_int(operand());
    while (left) {
      const auto* next = std::ranges::find(operators, text_at(rest_, 0), &Operator::text);
      if (next == operators.end() || next->precedence <= precedence) break;
      take(next->text);
      const Value right = expression(next->precedence);
      left = right ? within_int(next->apply(*left, *right)) : std::nullopt;
    }
    return left;
  }

 private:
  bool take(std::string_view text) {
    if (rest_.empty() || rest_.front().text != text) return false;
    rest_ = rest_.subspan(1);
    return true;
  }

  Value operand() {
    if (rest_.empty()) return std::nullopt;
    const CppToken token = rest_.front();
    take(token.text);
    if (token.kind == CppToken::Kind::number) return literal_value(token.text);
    if (token.kind == CppToken::Kind::name) return value_of_(token.text);
    if (token.text == "(") {
      const Value inner = expression();
      return take(")") ? inner : std::nullopt;
    }
    const Value inner = is_any_of(token.text, {"!", "-", "~"}) ? within_int(operand()) : std::nullopt;
    if (!inner) return std::nullopt;
    return token.text == "-" ? Value(-*inner) : token.text == "~" ? Value(~*inner) : Value(*inner == 0);
  }

  std::span<const CppToken> rest_;
  const ValueOfName& value_of_;
};

}  // namespace

std::optional<Count> integer_value(std::span<const CppToken> tokens, const ValueOfName& value_of) {
  // This bounds the reader's recursion.
  constexpr std::size_t most_tokens = 100;
  if (tokens.size() > most_tokens) return std::nullopt;
  Reader reader(tokens, value_of);
  const Value value = reader.expression();
  return reader.finished() ? value : std::nullopt;
}

}  // namespace gridscope
