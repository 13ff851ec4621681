#include "app/source/parser/launches.hpp"

#include <clang/AST/DeclTemplate.h>
#include <clang/AST/ExprCXX.h>

#include <set>

#include "app/base/words.hpp"
#include "app/source/parser/declarations.hpp"

namespace gridscope::parser {
namespace {

/// Returns the variable that `b` or `b.x` stands for where its value is not simply read, or else null.
const clang::Decl* variable_used_in_place(const clang::Expr* expression) {
  expression = expression->IgnoreParens();
  if (const auto* member = llvm::dyn_cast<clang::MemberExpr>(expression))
    return variable_used_in_place(member->getBase());
  const auto* reference = llvm::dyn_cast<clang::DeclRefExpr>(expression);
  return reference == nullptr ? nullptr : reference->getDecl();
}

/// Returns the operands that the statement may change: by assigning, by `cin >>`, or through a pointer or a reference.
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

/// Returns the names that may change in statements which Clang could not read.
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

/// Clang evaluates only constants, so each variable that never changes is made one.
void make_unchanged_variables_constant(const TranslationUnit& unit, const Syntax& syntax,
                                       std::span<const clang::Stmt* const> statements) {
  std::set<const clang::Decl*> changed;
  for (const clang::Stmt* statement : statements) {
    for (const clang::Expr* operand : changed_by(*statement)) changed.insert(variable_used_in_place(operand));
  }
  const NameSet in_doubt = changed_in_unparsed(unit, syntax);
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

std::optional<Dim3> block_of(const clang::CUDAKernelCallExpr& launch, const clang::ASTContext& ast) {
  const clang::CallExpr* configuration = launch.getConfig();
  if (configuration == nullptr || configuration->getNumArgs() < 2) return std::nullopt;
  // The argument has not been converted to a dim3 if another one has an error.
  const std::optional<clang::APValue> value = value_of(*configuration->getArg(1), ast);
  if (!value || (!value->isInt() && (!value->isStruct() || value->getStructNumFields() != axes))) return std::nullopt;
  Dim3 block;
  for (int axis = 0; axis < (value->isInt() ? 1 : axes); ++axis) {
    const clang::APValue& size = value->isInt() ? *value : value->getStructField(axis);
    block[axis] = size.isInt() ? size.getInt().trySExtValue().value_or(0) : 0;
    if (block[axis] < 1) return std::nullopt;
  }
  return block;
}

/// The name is empty for a type that means nothing outside the host function.
std::string type_name(clang::QualType type, const clang::ASTContext& ast) {
  if (type->isDependentType()) return "";
  const auto* alias = type->getAs<clang::TypedefType>();
  const bool is_local = alias != nullptr && !alias->getDecl()->getDeclContext()->isFileContext();
  return (is_local || type->getContainedAutoType() != nullptr ? type.getCanonicalType() : type)
      .getAsString(ast.getPrintingPolicy());
}

std::string argument_text(const TranslationUnit& unit, const clang::TemplateArgumentLoc& given) {
  const clang::TemplateArgument& argument = given.getArgument();
  if (argument.getKind() == clang::TemplateArgument::Type) return type_name(argument.getAsType(), *unit.ast);
  if (argument.getKind() == clang::TemplateArgument::Expression) {
    const clang::Expr& expression = *argument.getAsExpr();
    const std::optional<clang::APValue> value = value_of(expression, *unit.ast);
    if (!value) return "";
    if (expression.getType()->isBooleanType()) return value->getInt().getBoolValue() ? "true" : "false";
    if (value->isInt() && !expression.getType()->isEnumeralType()) return std::to_string(value->getInt().getExtValue());
  }
  return std::string(unit.as_written(given.getSourceRange()).value_or(TextRange()).in(unit.text));
}

/// Finds the `T` of a parameter `const T* in`. Clang deduces nothing once any argument has an error.
std::string deduced_type(const clang::FunctionDecl& kernel, const clang::CallExpr& launch, unsigned index) {
  for (unsigned i = 0; i < std::min(kernel.getNumParams(), launch.getNumArgs()); ++i) {
    clang::QualType formal = kernel.getParamDecl(i)->getType();
    clang::QualType actual = launch.getArg(i)->IgnoreImplicit()->getType();
    while (formal->isPointerType() && actual->getPointeeOrArrayElementType() != actual.getTypePtr()) {
      formal = formal->getPointeeType();
      actual = clang::QualType(actual->getPointeeOrArrayElementType(), 0);
    }
    const auto* parameter = formal->getAs<clang::TemplateTypeParmType>();
    if (parameter != nullptr && parameter->getIndex() == index && !actual->isDependentType())
      return type_name(actual.getUnqualifiedType(), kernel.getASTContext());
  }
  return "";
}

std::optional<HostLaunch> launch_of(const TranslationUnit& unit, const clang::CUDAKernelCallExpr& call) {
  const clang::Expr* callee = call.getCallee()->IgnoreParenImpCasts();
  const clang::NamedDecl* kernel = nullptr;
  llvm::ArrayRef<clang::TemplateArgumentLoc> given;
  if (const auto* reference = llvm::dyn_cast<clang::DeclRefExpr>(callee)) {
    kernel = reference->getDecl();
    given = reference->template_arguments();
  } else if (const auto* overloads = llvm::dyn_cast<clang::OverloadExpr>(callee);
             overloads != nullptr && overloads->getNumDecls() > 0) {
    kernel = overloads->decls_begin()->getUnderlyingDecl();
    given = overloads->template_arguments();
  }
  const clang::FunctionDecl* function = kernel == nullptr ? nullptr : kernel->getAsFunction();
  if (function == nullptr) return std::nullopt;
  HostLaunch launch{.kernel = scope_of(*function) + function->getNameAsString(), .block = block_of(call, *unit.ast)};
  for (const clang::TemplateArgumentLoc& argument : given)
    launch.template_arguments.push_back(argument_text(unit, argument));
  const clang::FunctionTemplateDecl* pattern = function->getPrimaryTemplate() != nullptr
                                                   ? function->getPrimaryTemplate()
                                                   : function->getDescribedFunctionTemplate();
  for (auto i = static_cast<unsigned>(given.size()); pattern != nullptr && i < pattern->getTemplateParameters()->size();
       ++i)
    launch.template_arguments.push_back(deduced_type(*pattern->getTemplatedDecl(), call, i));
  return launch;
}

}  // namespace

std::vector<HostLaunch> launches_in(const TranslationUnit& unit, const Syntax& syntax,
                                    std::span<const clang::Stmt* const> statements) {
  make_unchanged_variables_constant(unit, syntax, statements);
  std::vector<HostLaunch> launches;
  for (const clang::Stmt* statement : statements) {
    const auto* call = llvm::dyn_cast<clang::CUDAKernelCallExpr>(statement);
    if (std::optional<HostLaunch> launch = call == nullptr ? std::nullopt : launch_of(unit, *call))
      launches.push_back(std::move(*launch));
  }
  return launches;
}

}  // namespace gridscope::parser
