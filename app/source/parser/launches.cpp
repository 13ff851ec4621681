#include "app/source/parser/launches.hpp"

#include <clang/AST/DeclTemplate.h>
#include <clang/AST/ExprCXX.h>

#include "app/source/parser/declarations.hpp"
#include "app/source/parser/formulas.hpp"

namespace gridscope::parser {
namespace {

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

void read_launches(const TranslationUnit& unit, Statements statements, Syntax& syntax) {
  if (std::ranges::none_of(statements,
                           [](const clang::Stmt* each) { return llvm::isa<clang::CUDAKernelCallExpr>(each); }))
    return;
  const NameSet in_doubt = changed_in_unparsed(unit, syntax);
  make_unchanged_variables_constant(in_doubt, statements);
  FormulaReader formulas(unit, statements, in_doubt, syntax.outline.host_values);
  for (const clang::Stmt* statement : statements) {
    const auto* call = llvm::dyn_cast<clang::CUDAKernelCallExpr>(statement);
    std::optional<HostLaunch> launch = call == nullptr ? std::nullopt : launch_of(unit, *call);
    if (!launch) continue;
    formulas.describe(*call, *launch);
    syntax.outline.launches.push_back(std::move(*launch));
  }
  syntax.outline.host_conditions = formulas.conditions();
}

}  // namespace gridscope::parser
