#pragma once

#include <clang/AST/ExprCXX.h>

#include <map>
#include <tuple>

#include "app/source/parser/constants.hpp"

namespace gridscope::parser {

/// Reads how host code works out its sizes. A variable stands for the last value that the text above gives it, under
/// the conditions around that write. A write further down a loop, or in another function, can make that wrong.
class FormulaReader {
 public:
  FormulaReader(const TranslationUnit& unit, Statements statements, const NameSet& in_doubt,
                std::vector<HostValue>& values);

  void describe(const clang::CUDAKernelCallExpr& call, HostLaunch& launch);
  std::vector<HostFormula> conditions();

 private:
  struct Call {
    std::string name;
    std::vector<const clang::Expr*> arguments;
  };
  /// A write has no value if it is not a plain assignment. It has an axis if it sets one member of a `dim3`.
  struct Write {
    Offset place;
    std::optional<int> axis;
    const clang::Expr* value;
    /// This is the `+=` or `++` that works on the old value, if the write is one.
    const clang::Stmt* update = nullptr;
  };
  /// A branch is code that may not run. A loop or a switch has no condition here.
  struct Branch {
    TextRange range;
    const clang::Expr* condition = nullptr;
    bool is_else = false;
    /// At this place, variables have the values that they keep if the branch does not run.
    Offset otherwise = 0;
  };
  using Substitutes = std::map<const clang::Decl*, HostFormula>;

  std::optional<Call> call_in(const clang::Stmt& statement) const;
  Offset place_of(const clang::Stmt& statement) const { return unit_.expansion_of(statement.getSourceRange()).end; }
  void note_writes(const clang::Stmt& statement);
  void note_branches(const clang::Stmt& statement);
  /// Returns what the only call of a function passes for a parameter, or null.
  const clang::Expr* only_argument(const clang::VarDecl& variable) const;

  /// `axis` picks a member, if the expression is a `dim3`.
  HostFormula of(const clang::Expr* expression, int axis = 0);
  HostFormula written_out(const clang::Expr& expression, int axis);
  HostFormula of_operator(const clang::Expr& expression);
  HostFormula of_call(const Call& call);
  HostFormula of_size(const clang::UnaryExprOrTypeTraitExpr& size);
  HostFormula of_variable(const clang::VarDecl& variable, int axis, Offset use);
  HostFormula of_update(const clang::VarDecl& variable, int axis, const clang::Stmt& update);
  std::optional<HostFormula> of_macro(const clang::Expr& expression);
  HostFormula of_allocation(const clang::Expr* pointer);
  std::optional<Count> number_of(const clang::Expr* expression, int axis) const;

  const TranslationUnit& unit_;
  Statements statements_;
  const NameSet& in_doubt_;
  std::vector<HostValue>& values_;
  std::map<const clang::Decl*, std::vector<Write>> writes_;
  std::vector<Branch> branches_;
  std::multimap<std::string, Call> calls_;
  /// The key is a variable or a macro's place, then an axis, the place of the write, and how many branches it is in.
  std::map<std::tuple<const clang::Decl*, int, Offset, std::size_t>, std::size_t> known_;
  /// These are the parameters of the function that is being written out.
  Substitutes substitutes_;
  int depth_ = 0;
  int steps_left_ = 1 << 16;
};

}  // namespace gridscope::parser
