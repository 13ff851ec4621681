#include "app/source/parser/formulas.hpp"

#include <clang/AST/TypeLoc.h>
#include <clang/Basic/SourceManager.h>
#include <clang/Lex/Lexer.h>
#include <fmt/ranges.h>

#include <utility>

#include "app/base/words.hpp"

namespace gridscope::parser {
namespace {

HostFormula unknown_formula() { return {unknown_mark}; }
HostFormula reference_to(std::size_t value) { return fmt::format("{0}{1}{0}", value_mark, value); }

std::optional<int> axis_of(const clang::Expr& expression) {
  const auto* member = llvm::dyn_cast<clang::MemberExpr>(expression.IgnoreParens());
  const std::string name = member == nullptr ? "" : member->getMemberNameInfo().getAsString();
  return is_any_of(name, {"x", "y", "z"}) ? std::optional(name.front() - 'x') : std::nullopt;
}

const clang::VarDecl* variable_in(const clang::Expr* expression) {
  const auto* reference = llvm::dyn_cast<clang::DeclRefExpr>(expression->IgnoreParenCasts());
  return reference == nullptr ? nullptr : llvm::dyn_cast<clang::VarDecl>(reference->getDecl());
}

bool is_dim3(clang::QualType type) {
  const clang::RecordDecl* record = type.isNull() ? nullptr : type->getAsRecordDecl();
  return record != nullptr && record->getNameAsString() == "dim3";
}

/// Returns the formula with the conversion that a value of this type would have undergone.
HostFormula converted(const HostFormula& formula, clang::QualType type) {
  const bool may_be_real = formula.find_first_of(".(") != std::string::npos &&
                           std::ranges::any_of(std::array{".", "float", "double", "ceil", "floor", "sqrt", "round"},
                                               [&](const char* word) { return formula.find(word) != formula.npos; });
  if (type->isRealFloatingType()) return fmt::format("double({})", formula);
  return may_be_real ? fmt::format("long({})", formula) : formula;
}

/// Returns what a function returns, if that is all that it does.
const clang::Expr* result_of(const clang::FunctionDecl& function) {
  const auto* body = llvm::dyn_cast_or_null<clang::CompoundStmt>(function.getBody());
  const auto* only =
      body == nullptr || body->size() != 1 ? nullptr : llvm::dyn_cast<clang::ReturnStmt>(body->body_front());
  return only == nullptr ? nullptr : only->getRetValue();
}

}  // namespace

FormulaReader::FormulaReader(const TranslationUnit& unit, Statements statements, const NameSet& in_doubt,
                             std::vector<HostValue>& values)
    : unit_(unit), statements_(statements), in_doubt_(in_doubt), values_(values) {
  for (const clang::Stmt* statement : statements) {
    note_writes(*statement);
    note_branches(*statement);
    if (std::optional<Call> call = call_in(*statement)) calls_.emplace(call->name, *call);
  }
}

/// A call of a function that Clang does not know is no `CallExpr`, so the name comes from the token.
std::optional<FormulaReader::Call> FormulaReader::call_in(const clang::Stmt& statement) const {
  const bool is_call = llvm::isa<clang::CallExpr, clang::RecoveryExpr>(statement) &&
                       !llvm::isa<clang::CXXOperatorCallExpr, clang::CUDAKernelCallExpr>(statement);
  if (!is_call || statement.children().empty()) return std::nullopt;
  const auto* callee = llvm::dyn_cast_or_null<clang::Expr>(*statement.child_begin());
  if (callee == nullptr || callee->getEndLoc().isInvalid()) return std::nullopt;
  const clang::SourceManager& sources = unit_.ast->getSourceManager();
  const std::optional<clang::Token> next =
      clang::Lexer::findNextToken(sources.getSpellingLoc(callee->getEndLoc()), sources, unit_.ast->getLangOpts());
  if (!next || next->isNot(clang::tok::l_paren)) return std::nullopt;
  llvm::SmallString<32> buffer;
  Call call{
      clang::Lexer::getSpelling(sources.getSpellingLoc(callee->getEndLoc()), buffer, sources, unit_.ast->getLangOpts())
          .str()};
  for (const clang::Stmt* child : llvm::drop_begin(statement.children())) {
    if (const auto* argument = llvm::dyn_cast_or_null<clang::Expr>(child)) call.arguments.push_back(argument);
  }
  return call;
}

void FormulaReader::note_writes(const clang::Stmt& statement) {
  const auto* plain = llvm::dyn_cast<clang::BinaryOperator>(&statement);
  const auto* overloaded = llvm::dyn_cast<clang::CXXOperatorCallExpr>(&statement);
  const clang::Expr* value = plain != nullptr && plain->getOpcode() == clang::BO_Assign ? plain->getRHS()
                             : overloaded != nullptr && overloaded->getOperator() == clang::OO_Equal
                                 ? overloaded->getArg(1)
                                 : nullptr;
  // In a call that Clang could not resolve, no argument has been converted, and all would look like references.
  if (const auto* call = llvm::dyn_cast<clang::CallExpr>(&statement);
      call != nullptr && call->containsErrors() && overloaded == nullptr)
    return;
  const auto* step = llvm::dyn_cast<clang::UnaryOperator>(&statement);
  const bool is_update =
      (plain != nullptr && plain->isCompoundAssignmentOp()) || (step != nullptr && step->isIncrementDecrementOp());
  for (const clang::Expr* operand : changed_by(statement)) {
    if (const clang::Decl* variable = operand == value ? nullptr : variable_used_in_place(operand))
      writes_[variable].push_back({place_of(statement), axis_of(*operand), value, is_update ? &statement : nullptr});
  }
}

void FormulaReader::note_branches(const clang::Stmt& statement) {
  const auto range_of = [&](const clang::Stmt& part) { return unit_.expansion_of(part.getSourceRange()); };
  if (llvm::isa<clang::ForStmt, clang::WhileStmt, clang::SwitchStmt>(statement))
    branches_.push_back({.range = range_of(statement), .otherwise = range_of(statement).begin});
  const auto* branch = llvm::dyn_cast<clang::IfStmt>(&statement);
  if (branch == nullptr || branch->getThen() == nullptr) return;
  const TextRange first = range_of(*branch->getThen());
  branches_.push_back({first, branch->getCond(), false, range_of(statement).begin});
  if (branch->getElse() != nullptr)
    branches_.push_back({range_of(*branch->getElse()), branch->getCond(), true, first.end + 1});
}

const clang::Expr* FormulaReader::only_argument(const clang::VarDecl& variable) const {
  const auto* parameter = llvm::dyn_cast<clang::ParmVarDecl>(&variable);
  const auto* function = llvm::dyn_cast<clang::FunctionDecl>(variable.getDeclContext());
  if (parameter == nullptr || function == nullptr || calls_.count(function->getNameAsString()) != 1) return nullptr;
  const std::vector<const clang::Expr*>& arguments = calls_.find(function->getNameAsString())->second.arguments;
  return arguments.size() == function->getNumParams() ? arguments[parameter->getFunctionScopeIndex()] : nullptr;
}

std::optional<Count> FormulaReader::number_of(const clang::Expr* expression, int axis) const {
  const std::optional<clang::APValue> value =
      expression == nullptr || expression->containsErrors() ? std::nullopt : value_of(*expression, *unit_.ast);
  if (!value) return std::nullopt;
  const clang::APValue& part =
      value->isStruct() && value->getStructNumFields() == axes ? value->getStructField(axis) : *value;
  if (part.isFloat() && part.getFloat().isInteger() && std::abs(part.getFloat().convertToDouble()) < 0x1p53)
    return static_cast<Count>(part.getFloat().convertToDouble());
  return part.isInt() ? part.getInt().trySExtValue() : std::nullopt;
}

HostFormula FormulaReader::of(const clang::Expr* expression, int axis) {
  constexpr int deepest = 64;
  constexpr std::size_t longest = 1000;
  if (expression == nullptr || depth_ > deepest || --steps_left_ < 0) return unknown_formula();
  ++depth_;
  const std::optional<HostFormula> macro = axis == 0 ? of_macro(*expression) : std::nullopt;
  HostFormula formula = macro ? *macro : written_out(*expression, axis);
  --depth_;
  return formula.size() > longest ? unknown_formula() : formula;
}

/// Returns a reference if the expression is the whole of a macro without arguments, which the source defines.
std::optional<HostFormula> FormulaReader::of_macro(const clang::Expr& expression) {
  const clang::SourceManager& sources = unit_.ast->getSourceManager();
  const clang::LangOptions& language = unit_.ast->getLangOpts();
  const auto outside_arguments = [&](clang::SourceLocation place) {
    while (place.isMacroID() && sources.isMacroArgExpansion(place)) place = sources.getImmediateSpellingLoc(place);
    return place;
  };
  const clang::SourceLocation begin = outside_arguments(expression.getBeginLoc());
  const clang::SourceLocation end = outside_arguments(expression.getEndLoc());
  if (&expression != expression.IgnoreImplicit() || is_dim3(expression.getType()) || !begin.isMacroID() ||
      !end.isMacroID() || sources.getFileID(begin) != sources.getFileID(end))
    return std::nullopt;
  const clang::SourceLocation first = sources.getSpellingLoc(begin);
  const clang::SourceLocation last = sources.getSpellingLoc(end);
  const auto length = static_cast<int>(clang::Lexer::MeasureTokenLength(last, sources, language));
  if (sources.getSLocEntry(sources.getFileID(begin)).getExpansion().isFunctionMacroExpansion() ||
      !sources.isWrittenInMainFile(first) || !sources.isAtStartOfImmediateMacroExpansion(begin) ||
      !sources.isAtEndOfImmediateMacroExpansion(end.getLocWithOffset(length)))
    return std::nullopt;
  const TextRange body{sources.getFileOffset(first), sources.getFileOffset(last) + length};
  const auto [known, is_new] = known_.try_emplace({nullptr, 0, body.begin, 0}, values_.size());
  if (is_new) {
    values_.push_back({clang::Lexer::getImmediateMacroName(begin, sources, language).str(), unknown_formula(),
                       number_of(&expression, 0), body});
    HostFormula formula = written_out(expression, 0);
    values_[known->second].formula = std::move(formula);
  }
  return reference_to(known->second);
}

HostFormula FormulaReader::written_out(const clang::Expr& expression, int axis) {
  using llvm::dyn_cast;
  if (const clang::Expr* inner = expression.IgnoreImplicit(); inner != &expression) return of(inner, axis);
  if (const auto* e = dyn_cast<clang::CXXDefaultArgExpr>(&expression)) return of(e->getExpr(), axis);
  if (const auto* e = dyn_cast<clang::DeclRefExpr>(&expression)) {
    if (const auto given = substitutes_.find(e->getDecl()); given != substitutes_.end()) return given->second;
    if (const auto* variable = dyn_cast<clang::VarDecl>(e->getDecl());
        variable != nullptr && !variable->isInvalidDecl())
      return axis > 0 && !is_dim3(variable->getType()) ? "1" : of_variable(*variable, axis, place_of(*e));
  }
  if (const std::optional<int> member = axis == 0 ? axis_of(expression) : std::nullopt) {
    const clang::Expr* whole = llvm::cast<clang::MemberExpr>(expression.IgnoreParens())->getBase();
    return is_dim3(whole->getType()) ? of(whole, *member) : unknown_formula();
  }
  if (is_dim3(expression.getType()) || llvm::isa<clang::ParenListExpr, clang::InitListExpr>(expression)) {
    std::vector<const clang::Expr*> parts;
    for (const clang::Stmt* child : expression.children()) parts.push_back(llvm::dyn_cast_or_null<clang::Expr>(child));
    if (llvm::isa<clang::CallExpr, clang::MemberExpr, clang::ConditionalOperator>(expression)) return unknown_formula();
    if (parts.size() == 1) return of(parts[0], axis);
    return axis < std::ssize(parts) ? of(parts[axis]) : "1";
  }
  return axis > 0 ? "1" : of_operator(expression);
}

HostFormula FormulaReader::of_operator(const clang::Expr& expression) {
  using llvm::dyn_cast;
  if (const auto* e = dyn_cast<clang::ParenExpr>(&expression)) {
    const HostFormula inner = of(e->getSubExpr());
    return inner.find(' ') == std::string::npos ? inner : "(" + inner + ")";
  }
  if (const auto* e = dyn_cast<clang::FloatingLiteral>(&expression))
    return fmt::format("{:#}", e->getValueAsApproximateDouble());
  if (const auto* e = dyn_cast<clang::UnaryExprOrTypeTraitExpr>(&expression)) return of_size(*e);
  if (const auto* e = dyn_cast<clang::ExplicitCastExpr>(&expression); e != nullptr && e->getType()->isArithmeticType())
    return converted(of(e->getSubExpr()), e->getType());
  if (const auto* e = dyn_cast<clang::BinaryOperator>(&expression);
      e != nullptr && !e->isAssignmentOp() && !e->isCommaOp())
    return fmt::format("{} {} {}", of(e->getLHS()), e->getOpcodeStr().str(), of(e->getRHS()));
  if (const auto* e = dyn_cast<clang::UnaryOperator>(&expression); e != nullptr && e->isArithmeticOp())
    return clang::UnaryOperator::getOpcodeStr(e->getOpcode()).str() + of(e->getSubExpr());
  if (const auto* e = dyn_cast<clang::ConditionalOperator>(&expression))
    return fmt::format("{} ? {} : {}", of(e->getCond()), of(e->getTrueExpr()), of(e->getFalseExpr()));
  if (const std::optional<Call> call = call_in(expression)) return of_call(*call);
  const std::optional<Count> number = number_of(&expression, 0);
  return number ? std::to_string(*number) : unknown_formula();
}

HostFormula FormulaReader::of_call(const Call& call) {
  std::vector<HostFormula> arguments;
  arguments.reserve(call.arguments.size());
  for (const clang::Expr* argument : call.arguments) arguments.push_back(of(argument));
  const std::string name = is_any_of(call.name, {"ceilf", "floorf", "sqrtf", "roundf"})
                               ? call.name.substr(0, call.name.size() - 1)
                               : call.name;
  // Homework often has a `ceil(a, b)` of its own.
  if (arguments.size() == 1 ? is_any_of(name, {"ceil", "floor", "sqrt", "round"})
                            : arguments.size() == 2 && is_any_of(name, {"min", "max"}))
    return fmt::format("{}({})", name, fmt::join(arguments, ", "));
  for (const clang::NamedDecl* found : unit_.ast->getTranslationUnitDecl()->lookup(&unit_.ast->Idents.get(call.name))) {
    const clang::FunctionDecl* function = found->getAsFunction();
    if (function != nullptr) function = function->getDefinition();
    if (function == nullptr || result_of(*function) == nullptr || function->getNumParams() != arguments.size())
      continue;
    Substitutes own;
    for (unsigned i = 0; i < arguments.size(); ++i)
      own[function->getParamDecl(i)] = "(" + converted(arguments[i], function->getParamDecl(i)->getType()) + ")";
    std::swap(own, substitutes_);
    const HostFormula result = converted(of(result_of(*function)), function->getReturnType());
    std::swap(own, substitutes_);
    return "(" + result + ")";
  }
  // A function of one size, such as `isPowerOfTwo(n)`, may rule that size out.
  return arguments.size() == 1 ? fmt::format("{}({})", unknown_mark, arguments[0]) : unknown_formula();
}

/// The size of an array follows the lengths that it is declared with.
HostFormula FormulaReader::of_size(const clang::UnaryExprOrTypeTraitExpr& size) {
  const clang::VarDecl* variable = size.isArgumentType() ? nullptr : variable_in(size.getArgumentExpr());
  clang::QualType type = size.getTypeOfArgument();
  HostFormula lengths;
  if (variable != nullptr && variable->getTypeSourceInfo() != nullptr && type->isArrayType()) {
    for (auto array = variable->getTypeSourceInfo()->getTypeLoc().getAsAdjusted<clang::ArrayTypeLoc>();
         !array.isNull() && array.getSizeExpr() != nullptr;
         array = array.getElementLoc().getAsAdjusted<clang::ArrayTypeLoc>()) {
      lengths += fmt::format("({}) * ", of(array.getSizeExpr()));
      type = array.getElementLoc().getType();
    }
  }
  if (size.getKind() != clang::UETT_SizeOf || size.containsErrors() || type->isDependentType() ||
      type->isIncompleteType() || !type->isConstantSizeType())
    return unknown_formula();
  return fmt::format(fmt::runtime(lengths.empty() ? "{}{}L" : "({}{}L)"), lengths,
                     unit_.ast->getTypeSizeInChars(type).getQuantity());
}

HostFormula FormulaReader::of_update(const clang::VarDecl& variable, int axis, const clang::Stmt& update) {
  const HostFormula before = of_variable(variable, axis, unit_.expansion_of(update.getSourceRange()).begin);
  if (const auto* step = llvm::dyn_cast<clang::UnaryOperator>(&update))
    return fmt::format("{} {} 1", before, step->isIncrementOp() ? '+' : '-');
  const auto& compound = llvm::cast<clang::BinaryOperator>(update);
  return fmt::format("{} {} ({})", before, compound.getOpcodeStr().drop_back().str(), of(compound.getRHS()));
}

HostFormula FormulaReader::of_variable(const clang::VarDecl& variable, int axis, Offset use) {
  Write last{0, std::nullopt, llvm::isa<clang::ParmVarDecl>(variable) ? only_argument(variable) : variable.getInit()};
  for (const Write& write : writes_[&variable]) {
    if (write.place < use && write.place > last.place && write.axis.value_or(axis) == axis) last = write;
  }
  constexpr int most_earlier_writes = 32;
  if ((in_doubt_.contains(variable.getNameAsString()) && !variable.getType().isConstQualified()) ||
      depth_ > most_earlier_writes)
    last = {last.place, last.axis, nullptr};
  std::vector<Branch> around;
  std::ranges::copy_if(branches_, std::back_inserter(around), [&](const Branch& each) {
    return last.place > each.range.begin && last.place <= each.range.end && use > each.range.end + 1;
  });
  std::ranges::sort(around, std::greater(), [](const Branch& each) { return each.range.begin; });
  const auto [known, is_new] = known_.try_emplace({&variable, axis, last.place, around.size()}, values_.size());
  if (!is_new) return reference_to(known->second);
  const int part = last.axis ? 0 : axis;
  const bool is_global = variable.isFileVarDecl() && last.place == 0 && last.value != nullptr;
  values_.push_back({variable.getNameAsString(), unknown_formula(), number_of(last.value, part),
                     is_global ? unit_.as_written(last.value->getSourceRange()).value_or(TextRange()) : TextRange()});
  const Substitutes outer = std::exchange(substitutes_, {});
  ++depth_;
  HostFormula formula = converted(
      last.update != nullptr ? of_update(variable, axis, *last.update) : of(last.value, part), variable.getType());
  for (const Branch& branch : formula == unknown_formula() ? std::vector<Branch>() : around) {
    HostFormula other = of_variable(variable, axis, branch.otherwise);
    if (branch.is_else) std::swap(formula, other);
    formula = fmt::format("({}) ? ({}) : ({})", of(branch.condition), formula, other);
  }
  --depth_;
  substitutes_ = outer;
  values_[known->second].formula = std::move(formula);
  return reference_to(known->second);
}

HostFormula FormulaReader::of_allocation(const clang::Expr* pointer) {
  const clang::VarDecl* variable = variable_in(pointer);
  for (int calls = 0; calls < 4 && variable != nullptr && only_argument(*variable) != nullptr; ++calls)
    variable = variable_in(only_argument(*variable));
  const clang::Expr* bytes = nullptr;
  for (const char* name : {"cudaMalloc", "cudaMallocManaged"}) {
    for (auto [call, end] = calls_.equal_range(name); call != end && variable != nullptr; ++call) {
      const std::vector<const clang::Expr*>& arguments = call->second.arguments;
      const auto* address =
          arguments.size() < 2 ? nullptr : llvm::dyn_cast<clang::UnaryOperator>(arguments[0]->IgnoreParenCasts());
      if (address != nullptr && variable_in(address->getSubExpr()) == variable &&
          (bytes == nullptr || place_of(*address) < place_of(*pointer)))
        bytes = arguments[1];
    }
  }
  return of(bytes);
}

void FormulaReader::describe(const clang::CUDAKernelCallExpr& call, HostLaunch& launch) {
  const clang::CallExpr* configuration = call.getConfig();
  if (configuration == nullptr || configuration->getNumArgs() < 2) return;
  for (int axis = 0; axis < axes; ++axis) {
    launch.grid_formulas[axis] = of(configuration->getArg(0), axis);
    launch.block_formulas[axis] = of(configuration->getArg(1), axis);
  }
  launch.shared_bytes = configuration->getNumArgs() > 2 ? of(configuration->getArg(2)) : "0";
  for (const clang::Expr* argument : call.arguments())
    launch.arguments.push_back(argument->getType()->isPointerType() ? of_allocation(argument) : of(argument));
}

std::vector<HostFormula> FormulaReader::conditions() {
  std::vector<HostFormula> all;
  const auto add_assertions = [&](const auto& declarations) {
    for (const clang::Decl* declaration : declarations) {
      if (const auto* assertion = llvm::dyn_cast<clang::StaticAssertDecl>(declaration))
        all.push_back(of(assertion->getAssertExpr()));
    }
  };
  add_assertions(unit_.ast->getTranslationUnitDecl()->decls());
  for (const clang::Stmt* statement : statements_) {
    if (const auto* branch = llvm::dyn_cast<clang::IfStmt>(statement)) all.push_back(of(branch->getCond()));
    if (const auto* declarations = llvm::dyn_cast<clang::DeclStmt>(statement)) add_assertions(declarations->decls());
  }
  for (auto [call, end] = calls_.equal_range("assert"); call != end; ++call) {
    if (!call->second.arguments.empty()) all.push_back(of(call->second.arguments[0]));
  }
  std::erase_if(all, [](const HostFormula& formula) { return formula.find(value_mark) == std::string::npos; });
  return all;
}

}  // namespace gridscope::parser
