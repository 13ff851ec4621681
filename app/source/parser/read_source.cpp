#include "app/source/parser/read_source.hpp"

#include <algorithm>
#include <iterator>

#include "app/source/c_library.hpp"
#include "app/source/parser/declarations.hpp"
#include "app/source/parser/launches.hpp"
#include "app/source/parser/lexer.hpp"
#include "app/source/parser/lost_launches.hpp"
#include "app/source/parser/tree.hpp"

namespace gridscope::parser {
namespace {

/// A source may have its own `uint` or `M_PI`. Only a run without the library can tell.
NameSet own_library_names(const std::string& text, const NameSet& words, const StandIns& stand_ins) {
  NameSet used;
  std::ranges::set_intersection(names_in_c_library(stand_ins.c_library), words, std::inserter(used, used.end()));
  if (used.empty()) return {};
  parse(text, stand_ins.prelude, [&](const TranslationUnit& unit) {
    const auto is_declared = [&](const std::string& name) {
      const auto found = unit.ast->getTranslationUnitDecl()->lookup(&unit.ast->Idents.get(name));
      return std::ranges::any_of(found, [](const clang::Decl* each) { return !each->isInvalidDecl(); });
    };
    std::erase_if(used, [&](const std::string& name) { return !unit.macros.contains(name) && !is_declared(name); });
  });
  return used;
}

void describe(const TranslationUnit& unit, Syntax& syntax) {
  Outline& outline = syntax.outline;
  read_launches(unit, build_tree(unit, syntax), syntax);
  outline.has_launch = has_word(unit.tokens, "<<<");
  outline.skipped = unit.skipped;
  for (Directive& directive : outline.directives) {
    const auto skipped = std::ranges::upper_bound(unit.skipped, directive.range.begin, {}, &TextRange::end);
    directive.is_active = skipped == unit.skipped.end() || !skipped->contains(directive.range.begin);
  }
}

}  // namespace

Syntax read_source(std::string text, const StandIns& stand_ins) {
  constexpr int most_runs = 8;
  Syntax syntax{.text = std::move(text)};
  lex(syntax);
  NameSet words;
  for (const TextRange token : syntax.tokens) words.emplace(token.in(syntax.text));
  std::string code = text_for_clang(syntax);
  syntax.outline.own_library_names = own_library_names(code, words, stand_ins);
  const std::string prelude = stand_ins.prelude +
                              c_library_without(stand_ins.c_library, syntax.outline.own_library_names) +
                              (words.contains("std") ? stand_ins.std : "") +
                              (words.contains("cooperative_groups") ? stand_ins.cooperative_groups : "");

  // Each run takes out what lacks its last brace or semicolon, so that the next can read what follows.
  std::vector<Declaration>& declarations = syntax.outline.declarations;
  bool done = false;
  std::string simplified;
  for (int run = 1; run <= most_runs && !done; ++run) {
    parse(std::string(code), prelude, [&](const TranslationUnit& unit) {
      Declarations found = declarations_of(unit);
      done = found.unfinished.empty() || run == most_runs;
      if (done) describe(unit, syntax);
      for (Declaration& each : done ? found.whole : found.unfinished) {
        for (const ExpandedToken& token : unit.tokens_in(each.range)) blank(code, token.range);
        declarations.push_back(std::move(each));
      }
      if (done && std::ranges::count(unit.tokens, "<<<", &ExpandedToken::word) > std::ssize(syntax.outline.launches))
        simplified = with_launches_simplified(unit, syntax.outline);
    });
  }
  if (!simplified.empty()) {
    parse(simplified, prelude, [&](const TranslationUnit& unit) {
      Syntax scratch;
      read_launches(unit, build_tree(unit, scratch), scratch);
      if (scratch.outline.launches.size() <= syntax.outline.launches.size()) return;
      syntax.outline.launches = std::move(scratch.outline.launches);
      syntax.outline.host_values = std::move(scratch.outline.host_values);
      syntax.outline.host_conditions = std::move(scratch.outline.host_conditions);
    });
  }
  std::ranges::stable_sort(declarations, {}, [](const Declaration& each) { return each.range.begin; });
  return syntax;
}

}  // namespace gridscope::parser
