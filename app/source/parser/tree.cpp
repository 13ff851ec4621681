#include "app/source/parser/tree.hpp"

#include <clang/AST/Attr.h>
#include <clang/AST/DeclFriend.h>
#include <clang/AST/DeclTemplate.h>
#include <clang/AST/ExprCXX.h>
#include <clang/AST/StmtCXX.h>
#include <clang/Basic/SourceManager.h>

#include <algorithm>

namespace gridscope::parser {
namespace {

using llvm::dyn_cast;
using llvm::isa;

class TreeBuilder {
 public:
  using Kind = Node::Kind;
  using Role = Node::Role;

  TreeBuilder(const TranslationUnit& unit, Syntax& syntax) : unit_(unit), syntax_(syntax) {}

  std::vector<const clang::Stmt*> build() && {
    add_members(*unit_.ast->getTranslationUnitDecl());
    return std::move(visited_);
  }

 private:
  /// Adds the node, and then the children that `add_children` adds.
  void add(Node node, const std::function<void()>& add_children) {
    std::vector<Node>& nodes = syntax_.nodes;
    const auto position = static_cast<std::uint32_t>(nodes.size());
    const std::optional<std::uint32_t> parent = std::exchange(parent_, position);
    node.parent_distance = position - parent.value_or(position);
    nodes.push_back(std::move(node));
    add_children();
    parent_ = parent;
    Node& added = nodes[position];
    added.size = static_cast<std::uint32_t>(nodes.size()) - position;
    // Readers count on an operand, which broken code may lack.
    if (added.size == 1 && added.kind >= Kind::member && added.kind <= Kind::binary) added.kind = Kind::other;
  }

  Node node_for(Kind kind, clang::SourceRange range, Role role = Role::none) const {
    const std::optional<TextRange> written = unit_.as_written(range);
    return {kind, role, written.has_value(), written ? *written : unit_.expansion_of(range)};
  }

  TextRange head_of(clang::SourceRange range) const { return unit_.as_written(range).value_or(TextRange()); }

  int vector_bytes_of(clang::QualType type) const {
    if (type.isNull() || type->isDependentType() || type->containsErrors()) return Node::unknown_type;
    const clang::RecordDecl* record = type->getAsRecordDecl();
    if (record == nullptr || record->isInvalidDecl() || !record->isCompleteDefinition()) return 0;
    const clang::TypeInfoChars layout = unit_.ast->getTypeInfoInChars(type);
    const bool is_vector = record->hasAttr<clang::AlignedAttr>() || layout.Align == layout.Width;
    return is_vector ? static_cast<int>(layout.Align.getQuantity()) : 0;
  }

  void add_members(const clang::DeclContext& context) {
    for (const clang::Decl* declaration : context.decls()) add_declaration(declaration);
  }

  void add_declaration(const clang::Decl* declaration) {
    if (const auto* befriended = dyn_cast<clang::FriendDecl>(declaration)) declaration = befriended->getFriendDecl();
    if (const auto* pattern = llvm::dyn_cast_or_null<clang::TemplateDecl>(declaration))
      declaration = pattern->getTemplatedDecl();
    if (declaration == nullptr || declaration->isImplicit()) return;
    if (const auto* type = dyn_cast<clang::TypeDecl>(declaration); type != nullptr && !type->isInvalidDecl()) {
      if (const int bytes = vector_bytes_of(unit_.ast->getTypeDeclType(type)); bytes > 1)
        syntax_.outline.vector_types.emplace(type->getNameAsString(), bytes);
    }
    if (!unit_.is_in_source(declaration->getLocation())) return;
    if (const auto* function = dyn_cast<clang::FunctionDecl>(declaration)) {
      if (function->doesThisDeclarationHaveABody() && function->getBody() != nullptr) add_function(*function);
    } else if (const auto* variable = dyn_cast<clang::VarDecl>(declaration)) {
      add_variable(*variable);
    } else if (const auto* context = dyn_cast<clang::DeclContext>(declaration)) {
      add_members(*context);
    }
  }

  void add_function(const clang::FunctionDecl& function) {
    Node node = node_for(Kind::function, function.getSourceRange());
    node.name = function.getNameAsString();
    const ExpandedTokens head =
        unit_.tokens_in({node.range.begin, unit_.expansion_of(function.getBody()->getBeginLoc()).begin});
    node.head = head.empty() ? node.range : TextRange{node.range.begin, head.back().range.end};
    syntax_.outline.has_main = syntax_.outline.has_main || (node.name == "main" && function.isGlobal());
    add(std::move(node), [&] { add_statement(function.getBody(), Role::body); });
  }

  void add_variable(const clang::VarDecl& variable) {
    Node node = node_for(Kind::variable, variable.getSourceRange());
    node.name = variable.getNameAsString();
    node.head = head_of(variable.getLocation());
    node.vector_bytes = variable.isInvalidDecl() ? Node::unknown_type : vector_bytes_of(variable.getType());
    add(std::move(node), [&] {
      // A default constructor that Clang calls by itself stands at the variable's name.
      if (variable.hasInit() && variable.getInit()->getEndLoc() != variable.getLocation())
        add_expression(variable.getInit(),
                       variable.getInitStyle() == clang::VarDecl::CInit ? Role::value_after_equals : Role::none);
    });
  }

  void note_shared_variables(const clang::DeclStmt& statement) {
    const clang::SourceManager& sources = unit_.ast->getSourceManager();
    const clang::SourceLocation semicolon = sources.getSpellingLoc(statement.getEndLoc());
    if (!has_word(unit_.tokens_in(unit_.expansion_of(statement.getSourceRange())), shared_mark) ||
        !sources.isWrittenInMainFile(semicolon))
      return;
    std::vector<SharedVariable>& all = syntax_.outline.shared_variables;
    for (const clang::Decl* declaration : statement.decls()) {
      const auto* variable = dyn_cast<clang::VarDecl>(declaration);
      // In a macro's body, a name that is one of its arguments is not the same in every use.
      if (variable == nullptr ||
          (statement.getEndLoc().isMacroID() && sources.isMacroArgExpansion(variable->getLocation())))
        continue;
      const SharedVariable shared{variable->getNameAsString(), sources.getFileOffset(semicolon) + 1};
      if (std::ranges::none_of(all,
                               [&](const auto& each) { return each.end == shared.end && each.name == shared.name; }))
        all.push_back(shared);
    }
  }

  /// Adds a node for each statement between two that Clang could read.
  void add_unparsed(TextRange gap) {
    std::optional<Offset> begin;
    const ExpandedTokens tokens = unit_.tokens_in(gap);
    for (const ExpandedToken& token : tokens) {
      if (!begin && token.word != ";") begin = token.range.begin;
      if (!begin || (token.word != ";" && &token != &tokens.back())) continue;
      add({.kind = Kind::unparsed, .range = {*begin, token.range.end}, .vector_bytes = Node::unknown_type}, [] {});
      begin.reset();
    }
  }

  void add_block(const clang::CompoundStmt& block, Role role) {
    add(node_for(Kind::block, block.getSourceRange(), role), [&] {
      Offset end = unit_.expansion_of(block.getLBracLoc()).end;
      for (const clang::Stmt* statement : block.body()) {
        const TextRange range = statement_range(*statement);
        add_unparsed({end, std::max(end, range.begin)});
        add_statement(statement);
        end = std::max(end, range.end);
      }
      add_unparsed({end, std::max(end, unit_.expansion_of(block.getRBracLoc()).begin)});
    });
  }

  /// Clang leaves the semicolon out of most statements.
  TextRange statement_range(const clang::Stmt& statement) const {
    TextRange range = unit_.expansion_of(statement.getSourceRange());
    const ExpandedTokens rest = unit_.tokens_in({range.end, static_cast<Offset>(unit_.text.size())});
    if (!rest.empty() && rest.front().word == ";" && !range.empty()) range.end = rest.front().range.end;
    return range;
  }

  struct Parts {
    Kind kind;
    clang::SourceRange head;
    const clang::Stmt* condition;
    const clang::Stmt* body;
    const clang::Stmt* increment = nullptr;
  };

  static std::optional<Parts> parts_of(const clang::Stmt& statement) {
    if (const auto* s = dyn_cast<clang::IfStmt>(&statement))
      return Parts{Kind::branch, {s->getIfLoc(), s->getRParenLoc()}, s->getCond(), s->getThen()};
    if (const auto* s = dyn_cast<clang::ForStmt>(&statement))
      return Parts{Kind::loop, {s->getForLoc(), s->getRParenLoc()}, s->getCond(), s->getBody(), s->getInc()};
    if (const auto* s = dyn_cast<clang::CXXForRangeStmt>(&statement))
      return Parts{Kind::loop, {s->getForLoc(), s->getRParenLoc()}, nullptr, s->getBody()};
    if (const auto* s = dyn_cast<clang::WhileStmt>(&statement))
      return Parts{Kind::loop, {s->getWhileLoc(), s->getRParenLoc()}, s->getCond(), s->getBody()};
    if (const auto* s = dyn_cast<clang::DoStmt>(&statement))
      return Parts{Kind::loop, {s->getWhileLoc(), s->getRParenLoc()}, s->getCond(), s->getBody()};
    if (const auto* s = dyn_cast<clang::SwitchStmt>(&statement))
      return Parts{Kind::switch_statement, {s->getSwitchLoc(), s->getRParenLoc()}, nullptr, s->getBody()};
    return std::nullopt;
  }

  void add_statement(const clang::Stmt* statement, Role role = Role::none) {
    if (statement == nullptr || isa<clang::NullStmt>(statement)) return;
    if (const auto* block = dyn_cast<clang::CompoundStmt>(statement)) return add_block(*block, role);
    if (isa<clang::AttributedStmt, clang::SwitchCase, clang::LabelStmt, clang::CXXTryStmt, clang::CXXCatchStmt>(
            statement)) {
      for (const clang::Stmt* child : statement->children()) {
        if (!llvm::isa_and_nonnull<clang::ConstantExpr>(child)) add_statement(child, role);
      }
      return;
    }
    if (isa<clang::IfStmt>(statement)) visited_.push_back(statement);
    const std::optional<Parts> parts = parts_of(*statement);
    Node node{.kind = parts ? parts->kind : Kind::statement, .role = role, .range = statement_range(*statement)};
    if (isa<clang::ReturnStmt>(statement)) node.name = "return";
    if (parts) node.head = head_of(parts->head);
    add(std::move(node), [&] {
      if (!parts) return add_expression(statement);
      const TextRange head = unit_.expansion_of(parts->head);
      for (const clang::Stmt* child : statement->children()) {
        if (child == nullptr) continue;
        if (child == parts->body || unit_.expansion_of(child->getBeginLoc()).begin >= head.end) {
          add_statement(child, child == parts->body ? Role::body : Role::none);
        } else {
          add_expression(child, child == parts->condition   ? Role::condition
                                : child == parts->increment ? Role::increment
                                                            : Role::none);
        }
      }
    });
  }

  Node expression_node(const clang::Expr& expression) const {
    Node node = node_for(Kind::other, expression.getSourceRange());
    node.vector_bytes = vector_bytes_of(expression.getType());
    const auto set = [&](Kind kind, std::string name, clang::SourceLocation at = {}) {
      node.kind = kind;
      node.name = std::move(name);
      if (at.isValid()) node.head = head_of(at);
    };
    if (const auto* e = dyn_cast<clang::DeclRefExpr>(&expression)) set(Kind::name, e->getNameInfo().getAsString());
    if (const auto* e = dyn_cast<clang::OverloadExpr>(&expression)) set(Kind::name, e->getName().getAsString());
    if (const auto* e = dyn_cast<clang::MemberExpr>(&expression))
      set(Kind::member, e->getMemberNameInfo().getAsString());
    if (const auto* e = dyn_cast<clang::CXXDependentScopeMemberExpr>(&expression))
      set(Kind::member, e->getMember().getAsString());
    if (const auto* e = dyn_cast<clang::UnaryOperator>(&expression))
      set(Kind::unary, clang::UnaryOperator::getOpcodeStr(e->getOpcode()).str(), e->getOperatorLoc());
    if (const auto* e = dyn_cast<clang::BinaryOperator>(&expression))
      set(Kind::binary, e->getOpcodeStr().str(), e->getOperatorLoc());
    if (isa<clang::ArraySubscriptExpr>(expression)) set(Kind::subscript, "");
    if (isa<clang::UnaryExprOrTypeTraitExpr>(expression)) set(Kind::size_of, "sizeof");
    if (isa<clang::CallExpr>(expression)) set(Kind::call, "");
    if (const auto* e = dyn_cast<clang::CXXOperatorCallExpr>(&expression);
        e != nullptr && e->getOperator() != clang::OO_Call) {
      set(e->getOperator() == clang::OO_Subscript ? Kind::subscript
          : e->isInfixBinaryOp()                  ? Kind::binary
                                                  : Kind::unary,
          clang::getOperatorSpelling(e->getOperator()), e->getOperatorLoc());
    }
    if (const auto* e = dyn_cast<clang::RecoveryExpr>(&expression)) {
      // This is a name or a call that Clang does not know, such as one of CUDA's built-in functions.
      if (e->getBeginLoc() == e->getEndLoc() && node.is_written)
        set(Kind::name, std::string(node.range.in(unit_.text)));
      if (e->getBeginLoc() != e->getEndLoc() && !e->subExpressions().empty() &&
          isa<clang::OverloadExpr>(e->subExpressions().front()))
        set(Kind::call, "");
    }
    return node;
  }

  /// A statement that is no expression adds only its children.
  void add_expression(const clang::Stmt* statement, Role role = Role::none) {
    if (statement == nullptr || isa<clang::CXXDefaultArgExpr>(statement)) return;
    visited_.push_back(statement);
    const auto add_children = [&](std::ptrdiff_t skip, Role child_role) {
      for (const clang::Stmt* child : llvm::drop_begin(statement->children(), skip)) add_expression(child, child_role);
    };
    if (const auto* declarations = dyn_cast<clang::DeclStmt>(statement)) {
      note_shared_variables(*declarations);
      for (const clang::Decl* declaration : declarations->decls()) add_declaration(declaration);
    } else if (const auto* block = dyn_cast<clang::CompoundStmt>(statement)) {
      add_block(*block, Role::body);
    } else if (const auto* expression = dyn_cast<clang::Expr>(statement); expression == nullptr) {
      add_children(0, Role::none);
    } else if (isa<clang::ImplicitCastExpr, clang::FullExpr, clang::MaterializeTemporaryExpr,
                   clang::CXXBindTemporaryExpr>(expression)) {
      add_children(0, role);
    } else {
      Node node = expression_node(*expression);
      node.role = role;
      const bool is_operator = isa<clang::CXXOperatorCallExpr>(expression) && node.kind != Kind::call;
      const bool is_leaf = node.kind == Kind::name;
      add(std::move(node), [&] {
        if (!is_leaf) add_children(is_operator ? 1 : 0, Role::none);
      });
    }
  }

  const TranslationUnit& unit_;
  Syntax& syntax_;
  std::optional<std::uint32_t> parent_;
  std::vector<const clang::Stmt*> visited_;
};

}  // namespace

std::vector<const clang::Stmt*> build_tree(const TranslationUnit& unit, Syntax& syntax) {
  return TreeBuilder(unit, syntax).build();
}

}  // namespace gridscope::parser
