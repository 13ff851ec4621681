#include "app/source/parser/constants.hpp"

#include <clang/AST/ExprCXX.h>

#include <set>

#include "app/base/words.hpp"

namespace gridscope::parser {

const clang::Decl* variable_used_in_place(const clang::Expr* expression) {
  expression = expression->IgnoreParens();
  if (const auto* member = llvm::dyn_cast<clang::MemberExpr>(expression))
    return variable_used_in_place(member->getBase());
  const auto* reference = llvm::dyn_cast<clang::DeclRefExpr>(expression);
  return reference == nullptr ? nullptr : reference->getDecl();
}

std::vector<const clang::Expr*> changed_by(const clang::Stmt& statement) {
  if (const auto* e = llvm::dyn_cast<clang::BinaryOperator>(&statement)) {
    if (e->isAssignmentOp()) return {e->getLHS()};
    if (e->getOpcode() == clang::BO_Shr) return {e->getRHS()};
  } else if (const auto* u = llvm::dyn_cast<clang::UnaryOperator>(&statement)) {
    if (u->isIncrementDecrementOp() || u->getOpcode() == clang::UO_AddrOf) return {u->getSubExpr()};
  } else if (const auto* call = llvm::dyn_cast<clang::CallExpr>(&statement)) {
    if (!call->isTypeDependent() || llvm::isa<clang::CXXOperatorCallExpr>(call))
      return {call->arg_begin(), call->arg_end()};
  } else if (const auto* declarations = llvm::dyn_cast<clang::DeclStmt>(&statement)) {
    const auto* alias = llvm::dyn_cast<clang::VarDecl>(*declarations->decl_begin());
    if (alias != nullptr && alias->getType()->isReferenceType() && alias->hasInit()) return {alias->getInit()};
  }
  return {};
}

NameSet changed_in_unparsed(const TranslationUnit& unit, const Syntax& syntax) {
  NameSet names;
  for (const Node& node : syntax.nodes) {
    const ExpandedTokens tokens = node.kind == Node::Kind::unparsed ? unit.tokens_in(node.range) : ExpandedTokens();
    for (std::size_t i = 0; i + 1 < tokens.size(); ++i) {
      const std::string_view next = tokens[i + 1].word;
      if (is_any_of(tokens[i].word, {">>", "&", "++", "--"})) names.emplace(next);
      if (next.ends_with('=') || is_any_of(next, {"++", "--", "."})) names.emplace(tokens[i].word);
    }
  }
  return names;
}

void make_unchanged_variables_constant(const NameSet& in_doubt, Statements statements) {
  std::set<const clang::Decl*> changed;
  for (const clang::Stmt* statement : statements) {
    for (const clang::Expr* operand : changed_by(*statement)) changed.insert(variable_used_in_place(operand));
  }
  for (const clang::Stmt* statement : statements) {
    const auto* reference = llvm::dyn_cast<clang::DeclRefExpr>(statement);
    auto* variable = llvm::dyn_cast_or_null<clang::VarDecl>(
        reference == nullptr ? nullptr : const_cast<clang::ValueDecl*>(reference->getDecl()));
    if (variable == nullptr || llvm::isa<clang::ParmVarDecl>(variable) || !variable->hasInit() ||
        variable->getInit()->isValueDependent() || variable->getType()->isReferenceType() ||
        changed.contains(variable) || in_doubt.contains(variable->getNameAsString()))
      continue;
    variable->setType(variable->getType().withConst());
    variable->setConstexpr(true);
  }
}

std::optional<clang::APValue> value_of(const clang::Expr& expression, const clang::ASTContext& ast) {
  clang::Expr::EvalResult result;
  if (expression.isValueDependent() || !expression.EvaluateAsRValue(result, ast) || result.HasUndefinedBehavior)
    return std::nullopt;
  return result.Val;
}

}  // namespace gridscope::parser
