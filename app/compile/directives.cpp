#include "app/compile/directives.hpp"

#include <algorithm>
#include <optional>

#include "app/base/words.hpp"
#include "app/compile/integer_expression.hpp"

namespace gridscope {
namespace {

using TokenKind = CppToken::Kind;

/// Empty where it is in doubt.
using Truth = std::optional<bool>;

/// Those macros of NVRTC and the stand-ins that sources ask about.
constexpr std::string_view predefined = R"(
#define __NVCC__ 1
#define __linux__ 1
#define __CUDACC__ 1
#define __CUDACC_RTC__ 1
#define __CUDA_ARCH__ 750
#define __cplusplus 202002
)";

/// An `#if`, as far as it has been read.
struct Conditional {
  /// Whether the code around it counts, and no branch so far was taken.
  Truth open;
  Truth active;
};

Truth both(Truth a, Truth b) {
  if (a == false || b == false) return false;
  return a && b ? Truth(true) : std::nullopt;
}

Truth negated(Truth truth) { return truth ? Truth(!*truth) : std::nullopt; }

Truth is_defined(std::string_view name, const Macros& macros) {
  const auto found = macros.find(name);
  if (found != macros.end()) return found->second.certain ? Truth(!found->second.undefined) : std::nullopt;
  // The compiler and the stand-ins define more of these.
  const bool known_elsewhere = name.starts_with("__CUDA") || name.starts_with("CUDART_") ||
                               name.starts_with("__cpp_") || name.starts_with("__has_") || name.starts_with("M_") ||
                               name.ends_with("_MAX");
  return known_elsewhere ? std::nullopt : Truth(false);
}

Truth truth_of(std::string_view directive, Tokens rest, const Macros& macros) {
  if (directive == "else") return true;
  if (directive == "ifdef") return is_defined(text_at(rest, 0), macros);
  if (directive == "ifndef") return negated(is_defined(text_at(rest, 0), macros));
  std::vector<CppToken> tokens;
  for (std::size_t i = 0; i < rest.size(); ++i) {
    tokens.push_back(rest[i]);
    if (rest[i].text != "defined") continue;
    const bool bracketed = text_at(rest, i + 1) == "(";
    const Truth defined = is_defined(text_at(rest, i + (bracketed ? 2 : 1)), macros);
    if (!defined) return std::nullopt;
    tokens.back() = {TokenKind::number, *defined ? "1" : "0", 0};
    i += bracketed ? 3 : 1;
  }
  const std::optional<Count> value = integer_value(expanded(tokens, macros), [&](std::string_view name) {
    return is_defined(name, macros) == false ? std::optional<Count>(name == "true") : std::nullopt;
  });
  return value ? Truth(*value != 0) : std::nullopt;
}

class Preprocessor {
 public:
  void read(std::string_view source) {
    std::vector<CppToken> line;
    const auto* previous_end = source.begin();
    for (const CppToken& token : cpp_tokens(source)) {
      const std::string_view gap(previous_end, token.text.begin());
      const bool spliced = !line.empty() && line.back().text == "\\" && gap.find('\n') != std::string_view::npos;
      if (spliced) line.pop_back();
      if (std::ranges::count(gap, '\n') > (spliced ? 1 : 0)) finish(line);
      const bool unclosed = token.text.starts_with("/*") && !token.text.substr(2).ends_with("*/");
      if (token.kind != TokenKind::comment || unclosed) line.push_back(token);
      previous_end = token.text.end();
    }
    finish(line);
  }

  Preprocessed result() && { return std::move(result_); }

 private:
  Truth active() const { return conditionals_.empty() ? true : conditionals_.back().active; }

  void finish(std::vector<CppToken>& line) {
    if (text_at(line, 0) == "#") {
      if (line.size() > 1) directive(line);
    } else if (active() != false) {
      result_.code.insert(result_.code.end(), line.begin(), line.end());
    }
    line.clear();
  }

  void directive(Tokens line) {
    const std::string_view name = line[1].text;
    const Tokens rest = line.subspan(2);
    const bool includes = is_any_of(name, {"include", "include_next", "import", "embed"});
    if (includes || name == "line" || line[1].kind == TokenKind::number) result_.removed.push_back(text_of(line));
    if (is_any_of(name, {"if", "ifdef", "ifndef"})) conditionals_.push_back({.open = active()});

    if (is_any_of(name, {"if", "ifdef", "ifndef", "elif", "else"}) && !conditionals_.empty()) {
      Conditional& conditional = conditionals_.back();
      const Truth truth = truth_of(name, rest, result_.macros);
      conditional = {.open = both(conditional.open, negated(truth)), .active = both(conditional.open, truth)};
    } else if (name == "endif" && !conditionals_.empty()) {
      conditionals_.pop_back();
    } else if (active() != false && !rest.empty()) {
      if (includes) result_.headers.push_back(quoted_on_one_line(rest));
      if (name == "pragma") result_.pragmas.push_back(text_of(line));
      if (name == "define" || name == "undef") define(rest, name == "undef");
    }
  }

  void define(Tokens rest, bool undefine) {
    const auto [place, is_new] = result_.macros.try_emplace(rest[0].text);
    Macro& macro = place->second;
    macro.undefined = undefine;
    macro.certain = macro.certain && active().has_value() && (is_new || undefine || macro.body.empty());
    if (undefine) return;
    macro.takes_arguments = text_at(rest, 1) == "(" && rest[0].text.end() == rest[1].text.begin();
    macro.body.insert(macro.body.end(), rest.begin() + 1, rest.end());
  }

  Preprocessed result_;
  std::vector<Conditional> conditionals_;
};

}  // namespace

Preprocessed preprocess(std::string_view source) {
  Preprocessor preprocessor;
  preprocessor.read(predefined);
  preprocessor.read(source);
  return std::move(preprocessor).result();
}

std::vector<CppToken> expanded(Tokens tokens, const Macros& macros) {
  constexpr std::size_t most_steps = 200;
  std::vector<CppToken> done;
  std::vector<Tokens> pending = {tokens};
  for (std::size_t step = 0; step < most_steps; ++step) {
    while (!pending.empty() && pending.back().empty()) pending.pop_back();
    if (pending.empty()) return done;
    const CppToken token = pending.back().front();
    pending.back() = pending.back().subspan(1);
    const auto found = macros.find(token.text);
    if (found == macros.end() || found->second.takes_arguments || found->second.undefined) {
      done.push_back(token);
    } else if (found->second.certain) {
      pending.emplace_back(found->second.body);
    } else {
      break;
    }
  }
  return {};
}

std::string_view text_of(Tokens tokens) {
  return tokens.empty() ? "" : std::string_view(tokens.front().text.begin(), tokens.back().text.end());
}

}  // namespace gridscope
