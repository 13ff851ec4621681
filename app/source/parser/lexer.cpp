#include "app/source/parser/lexer.hpp"

#include <clang/Basic/LangOptions.h>
#include <clang/Lex/Lexer.h>

#include "app/base/words.hpp"

namespace gridscope::parser {
namespace {

void classify(const Syntax& syntax, Directive& directive) {
  const std::span<const TextRange> words = syntax.tokens_in(directive.range);
  if (words.size() < 2) return;
  const std::string_view name = words[1].in(syntax.text);
  if (is_any_of(name, {"include", "include_next", "import", "embed"})) {
    directive.kind = Directive::Kind::include;
    directive.header = syntax.quoted({words[1].end, directive.range.end});
  } else if (name == "pragma") {
    directive.kind = Directive::Kind::pragma;
  } else if (name.starts_with("if") || name.starts_with("el") || is_any_of(name, {"endif", "line"}) ||
             clang::isDigit(name.front())) {
    directive.kind = Directive::Kind::conditional_or_line;
  }
}

}  // namespace

void lex(Syntax& syntax) {
  const std::string& text = syntax.text;
  for (Offset i = 0; i < text.size(); ++i) {
    if (text[i] == '\n') syntax.line_starts.push_back(i + 1);
  }
  clang::LangOptions language;
  std::vector<std::string> includes;
  clang::LangOptions::setLangDefaults(language, clang::Language::CUDA, llvm::Triple(), includes,
                                      clang::LangStandard::lang_cxx20);
  clang::Lexer lexer(clang::SourceLocation(), language, text.data(), text.data(), text.data() + text.size());
  std::vector<Directive>& directives = syntax.outline.directives;
  bool in_directive = false;
  for (clang::Token token; lexer.LexFromRawLexer(token), token.isNot(clang::tok::eof);) {
    const Offset begin = token.getLocation().getRawEncoding();
    const TextRange range = syntax.tokens.emplace_back(begin, begin + token.getLength());
    if (token.isAtStartOfLine()) in_directive = token.is(clang::tok::hash);
    if (in_directive && token.isAtStartOfLine()) directives.push_back({.range = range});
    if (in_directive) directives.back().range.end = range.end;
  }
  for (Directive& directive : directives) classify(syntax, directive);
}

std::string text_for_clang(const Syntax& syntax) {
  constexpr int most_open_angles = 16;
  int open_angles = 0;
  std::string text = syntax.text;
  const auto word = [&](std::size_t i) { return syntax.tokens[i].in(syntax.text); };
  for (std::size_t i = 1; i + 2 < syntax.tokens.size(); ++i) {
    open_angles += word(i) == "<" ? 1 : word(i) == ">" ? -1 : 0;
    if (is_any_of(word(i), {";", "{", "}", ")", "&&", "||", "?", ">>", ">>>"})) open_angles = 0;
    if (open_angles > most_open_angles) blank(text, syntax.tokens[i]);
    const bool opens = word(i) == "<<" && word(i + 1) == "<" && word(i - 1) != "operator";
    const bool closes = word(i) == ">>" && word(i + 1) == ">" && word(i + 2) == "(";
    if ((opens || closes) && clang::isWhitespace(text[syntax.tokens[i].end]))
      std::swap(text[syntax.tokens[i].end], text[syntax.tokens[i + 1].begin]);
  }
  return text;
}

}  // namespace gridscope::parser
