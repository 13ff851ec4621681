#include "app/source/parser/declarations.hpp"

#include <clang/AST/DeclCXX.h>
#include <clang/AST/DeclFriend.h>
#include <clang/AST/DeclTemplate.h>

#include <algorithm>

#include "app/base/words.hpp"

namespace gridscope::parser {
namespace {

using Kind = Declaration::Kind;

/// Some tokens, and what Clang made of them. `struct A {} a;` has two declarations, and broken code may have none.
struct Piece {
  ExpandedTokens tokens;
  std::vector<const clang::Decl*> declarations;
};

TextRange range_of(ExpandedTokens tokens) { return {tokens.front().range.begin, tokens.back().range.end}; }

/// Looks through `template <...>`, `friend` and an `extern "C"` that has no braces.
const clang::Decl* unwrapped(const clang::Decl* declaration) {
  const clang::Decl* inner = nullptr;
  if (const auto* d = llvm::dyn_cast<clang::LinkageSpecDecl>(declaration);
      d != nullptr && !d->hasBraces() && !d->decls_empty())
    inner = *d->decls_begin();
  if (const auto* d = llvm::dyn_cast<clang::FriendDecl>(declaration)) inner = d->getFriendDecl();
  if (const auto* d = llvm::dyn_cast<clang::TemplateDecl>(declaration)) inner = d->getTemplatedDecl();
  return inner == nullptr ? declaration : unwrapped(inner);
}

bool defines_function(const Piece& piece) {
  return !piece.declarations.empty() && llvm::isa<clang::FunctionDecl>(piece.declarations.back()) &&
         piece.tokens.back().word == "}";
}

/// Cuts tokens that Clang dropped into pieces at each `;` and `}`. Returns those after the last cut.
ExpandedTokens add_dropped(ExpandedTokens tokens, std::vector<Piece>& pieces) {
  auto start = tokens.begin();
  int depth = 0;
  for (auto token = tokens.begin(); token != tokens.end(); ++token) {
    depth += token->word == "{" ? 1 : token->word == "}" ? -1 : 0;
    if (depth > 0 || !is_any_of(token->word, {";", "}"})) continue;
    // A `}` too many has ended the last function early. All since then is its own, so that it stays an error there.
    const auto function =
        depth < 0 ? std::ranges::find_if(pieces.rbegin(), pieces.rend(), defines_function) : pieces.rend();
    if (function == pieces.rend()) {
      pieces.push_back({{start, token + 1}});
    } else {
      pieces.erase(function.base(), pieces.end());
      pieces.back().tokens = {pieces.back().tokens.data(), &*token + 1};
    }
    start = token + 1;
    depth = 0;
  }
  return {start, tokens.end()};
}

/// Shares all the tokens out among the context's declarations.
std::vector<Piece> pieces_of(const TranslationUnit& unit, const clang::DeclContext& context, ExpandedTokens rest) {
  std::vector<Piece> pieces;
  const auto take_up_to = [&](Offset end) {
    const auto stop = std::ranges::partition_point(rest, [&](const auto& token) { return token.range.begin < end; });
    return ExpandedTokens(std::exchange(rest, {stop, rest.end()}).begin(), stop);
  };
  for (const clang::Decl* declaration : context.decls()) {
    if (declaration->isImplicit() || !unit.is_in_source(declaration->getLocation())) continue;
    const TextRange range = unit.expansion_of(declaration->getSourceRange());
    if (pieces.empty() || range.begin >= pieces.back().tokens.back().range.end) {
      const ExpandedTokens lead = add_dropped(take_up_to(range.begin), pieces);
      if (rest.empty() && lead.empty()) break;
      pieces.push_back({lead});
    }
    Piece& piece = pieces.back();
    take_up_to(range.end);
    if (!rest.empty() && rest.front().word == ";") rest = rest.subspan(1);
    piece.tokens = {piece.tokens.data(), rest.data()};
    piece.declarations.push_back(unwrapped(declaration));
    if (piece.tokens.empty()) pieces.pop_back();
  }
  if (const ExpandedTokens last = add_dropped(rest, pieces); !last.empty()) pieces.push_back({last});
  return pieces;
}

/// Returns where the declaration starts that has its `__global__` or its `main` at this position.
std::size_t start_of_declaration(const TranslationUnit& unit, ExpandedTokens tokens, std::size_t at) {
  const auto leads_in = [&](const ExpandedToken& token, const ExpandedToken& next) {
    const std::string_view written = token.range.in(unit.text);
    return token.range == next.range || written.starts_with("__") || written == "\"C\"" ||
           is_any_of(token.word, {"static", "extern", "inline", "void"}) ||
           (token.word == "int" && next.word == "main");
  };
  while (at > 0 && leads_in(tokens[at - 1], tokens[at])) --at;
  if (at == 0 || !is_any_of(tokens[at - 1].word, {">", ">>"})) return at;
  for (std::size_t i = at; i > 0 && !is_any_of(tokens[i - 1].word, {";", "{", "}"}); --i) {
    if (tokens[i - 1].word == "template") return i - 1;
  }
  return at;
}

/// A kernel and `main` cannot be inside anything else. Returns how many tokens come before the first that is.
std::size_t length_before_swallowed(const TranslationUnit& unit, ExpandedTokens tokens) {
  for (std::size_t i = 1; i < tokens.size(); ++i) {
    if (tokens[i].word != kernel_mark && (tokens[i].word != "main" || tokens[i - 1].word != "int")) continue;
    const std::size_t start = start_of_declaration(unit, tokens, i);
    if (start == 0 || tokens[start - 1].word == "friend") continue;
    const std::string_view gap = TextRange{tokens[start - 1].range.end, tokens[start].range.begin}.in(unit.text);
    if (is_any_of(tokens[start - 1].word, {";", "{", "}"}) || gap.find('\n') != std::string_view::npos) return start;
  }
  return tokens.size();
}

const clang::CXXRecordDecl* class_in(const Piece& piece) {
  const auto* record =
      piece.declarations.empty() ? nullptr : llvm::dyn_cast<clang::CXXRecordDecl>(piece.declarations[0]);
  return record != nullptr && record->getBraceRange().isValid() ? record : nullptr;
}

/// The head is what comes before the first brace. A default argument's braces can only follow the execution space.
ExpandedTokens head_of(const Piece& piece) {
  return {piece.tokens.begin(), std::ranges::find(piece.tokens, "{", &ExpandedToken::word)};
}

Kind kind_of(const Piece& piece) {
  const ExpandedTokens head = head_of(piece);
  const clang::Decl* first = piece.declarations.empty() ? nullptr : piece.declarations.front();
  const bool is_prototype = head.size() == piece.tokens.size() && head.back().word == ";";
  if (has_word(head, kernel_mark)) return is_prototype ? Kind::device : Kind::kernel;
  if (has_word(head, device_mark)) return Kind::device;
  if (first == nullptr) return Kind::host_other;
  // The prelude has a namespace thrust, but NVRTC has none.
  if (llvm::isa<clang::UsingDirectiveDecl>(first)) return has_word(head, "thrust") ? Kind::host_other : Kind::scope;
  if (const auto* function = llvm::dyn_cast<clang::FunctionDecl>(first)) {
    const bool is_constexpr = has_word(head, "constexpr") && !has_word(head, host_mark);
    return is_constexpr || function->isDefaulted() || function->isDeleted() ? Kind::neutral : Kind::host_function;
  }
  const auto* variable = llvm::dyn_cast<clang::VarDecl>(first);
  if (variable == nullptr) return Kind::neutral;
  const clang::QualType type = variable->getType();
  const bool is_from_header = type->isRecordType() && type->isIncompleteType();
  return type.isConstant(first->getASTContext()) && !is_from_header ? Kind::neutral : Kind::host_other;
}

std::vector<std::string> names_in(const Piece& piece) {
  std::vector<std::string> names;
  for (const clang::Decl* declaration : piece.declarations) {
    const auto* named = llvm::dyn_cast<clang::NamedDecl>(declaration);
    if (named == nullptr || llvm::isa<clang::UsingDirectiveDecl>(named)) continue;
    if (!named->getDeclName().isEmpty())
      names.push_back(named->getDeclName().getCXXOverloadedOperator() != clang::OO_None ? "operator"
                                                                                        : named->getNameAsString());
    if (const auto* enumeration = llvm::dyn_cast<clang::EnumDecl>(named)) {
      for (const clang::EnumConstantDecl* each : enumeration->enumerators()) names.push_back(each->getNameAsString());
    }
  }
  return names;
}

void add_mentions(ExpandedTokens tokens, Declaration& declaration) {
  for (const ExpandedToken& token : tokens) {
    if (token.is_identifier || token.word == unclosed_comment) declaration.mentions.emplace(token.word);
  }
}

/// Sorts the piece's tokens into those that the device can use and those that it cannot.
void add_parts(const TranslationUnit& unit, const Piece& piece, Declaration& declaration) {
  const ExpandedTokens head = head_of(piece);
  const auto keyword = std::ranges::find(head, "constexpr", &ExpandedToken::word);
  if (keyword != head.end() && kind_of(piece) == Kind::neutral && keyword->range.in(unit.text) == "constexpr" &&
      llvm::isa<clang::FunctionDecl>(piece.declarations.front()))
    declaration.constexpr_keywords.push_back(keyword->range);
  const clang::CXXRecordDecl* record = class_in(piece);
  const TextRange braces = record == nullptr ? TextRange() : unit.expansion_of(record->getBraceRange());
  const ExpandedTokens members = braces.empty() ? ExpandedTokens() : unit.tokens_in({braces.begin + 1, braces.end - 1});
  if (members.empty() || braces.end > range_of(piece.tokens).end) return add_mentions(piece.tokens, declaration);
  add_mentions({piece.tokens.data(), members.data()}, declaration);
  add_mentions({&members.back() + 1, &piece.tokens.back() + 1}, declaration);
  for (const Piece& member : pieces_of(unit, *record, members)) {
    const Kind kind = kind_of(member);
    // A field that Clang cannot read must stay, or the class would silently get another layout.
    const bool is_field = member.declarations.empty() && !has_word(member.tokens, "(");
    if (kind == Kind::host_function || (kind == Kind::host_other && !is_field)) {
      declaration.host_members.push_back(range_of(member.tokens));
    } else {
      add_parts(unit, member, declaration);
    }
  }
}

void describe_template(const TranslationUnit& unit, const clang::FunctionTemplateDecl& pattern, Declaration& kernel) {
  for (const clang::NamedDecl* parameter : *pattern.getTemplateParameters()) {
    const auto* type = llvm::dyn_cast<clang::TemplateTypeParmDecl>(parameter);
    const auto* value = llvm::dyn_cast<clang::NonTypeTemplateParmDecl>(parameter);
    const bool has_default =
        type != nullptr ? type->hasDefaultArgument() : value != nullptr && value->hasDefaultArgument();
    kernel.template_parameters.push_back({value == nullptr                    ? TemplateParameter::Kind::type
                                          : value->getType()->isBooleanType() ? TemplateParameter::Kind::boolean
                                                                              : TemplateParameter::Kind::number,
                                          parameter->getNameAsString(), has_default || parameter->isParameterPack()});
  }
  kernel.template_head = unit.expansion_of(pattern.getTemplateParameters()->getSourceRange()).in(unit.text);
  for (const clang::ParmVarDecl* parameter : pattern.getTemplatedDecl()->parameters()) {
    if (!kernel.parameter_types.empty()) kernel.parameter_types += ", ";
    kernel.parameter_types += parameter->getType().getAsString(unit.ast->getPrintingPolicy());
  }
  kernel.is_instantiated = std::ranges::any_of(pattern.specializations(), [](const clang::FunctionDecl* instance) {
    return instance->getTemplateSpecializationKind() == clang::TSK_ExplicitInstantiationDefinition ||
           instance->getTemplateSpecializationKind() == clang::TSK_ExplicitSpecialization;
  });
}

Declaration declaration_of(const TranslationUnit& unit, const Piece& piece) {
  Declaration declaration{kind_of(piece), range_of(piece.tokens), names_in(piece)};
  add_parts(unit, piece, declaration);
  if (piece.declarations.empty()) return declaration;
  declaration.scope = scope_of(*piece.declarations.front());
  const auto* function = llvm::dyn_cast<clang::FunctionDecl>(piece.declarations.front());
  if (declaration.kind == Kind::kernel && function != nullptr && function->getDescribedFunctionTemplate() != nullptr)
    describe_template(unit, *function->getDescribedFunctionTemplate(), declaration);
  return declaration;
}

void add_declarations(const TranslationUnit& unit, const clang::DeclContext& context, ExpandedTokens tokens,
                      Declarations& result) {
  for (Piece piece : pieces_of(unit, context, tokens)) {
    const clang::Decl* first = piece.declarations.empty() ? nullptr : piece.declarations.front();
    const std::size_t open = head_of(piece).size();
    if (llvm::isa_and_nonnull<clang::NamespaceDecl, clang::LinkageSpecDecl>(first) && open < piece.tokens.size() &&
        piece.tokens.front().range != piece.tokens.back().range) {
      // In `namespace a::b {`, the members are those of `b`.
      const auto* scope = llvm::cast<clang::DeclContext>(first);
      while (!scope->decls_empty() && llvm::isa<clang::NamespaceDecl>(*scope->decls_begin()) &&
             llvm::cast<clang::NamespaceDecl>(*scope->decls_begin())->isNested())
        scope = llvm::cast<clang::NamespaceDecl>(*scope->decls_begin());
      std::size_t close = piece.tokens.size() - (piece.tokens.back().word == ";" ? 2 : 1);
      if (piece.tokens[close].word != "}") close = piece.tokens.size();
      result.whole.push_back({Kind::scope, range_of(piece.tokens.first(open + 1))});
      add_declarations(unit, *scope, piece.tokens.first(close).subspan(open + 1), result);
      if (close < piece.tokens.size()) result.whole.push_back({Kind::scope, range_of(piece.tokens.subspan(close))});
      continue;
    }
    result.whole.push_back(declaration_of(unit, piece));
    const std::size_t length = length_before_swallowed(unit, piece.tokens);
    if (length == piece.tokens.size()) continue;
    piece.tokens = piece.tokens.first(length);
    std::erase_if(piece.declarations, [&](const clang::Decl* each) {
      return unit.expansion_of(each->getLocation()).begin >= range_of(piece.tokens).end;
    });
    result.unfinished.push_back(declaration_of(unit, piece));
  }
}

}  // namespace

Declarations declarations_of(const TranslationUnit& unit) {
  Declarations result;
  add_declarations(unit, *unit.ast->getTranslationUnitDecl(), unit.tokens, result);
  return result;
}

std::string scope_of(const clang::Decl& declaration) {
  std::string scope;
  for (const clang::DeclContext* context = declaration.getDeclContext(); context != nullptr;
       context = context->getParent()) {
    const auto* space = llvm::dyn_cast<clang::NamespaceDecl>(context);
    if (space != nullptr && !space->isAnonymousNamespace()) scope.insert(0, space->getNameAsString() + "::");
  }
  return scope;
}

}  // namespace gridscope::parser
